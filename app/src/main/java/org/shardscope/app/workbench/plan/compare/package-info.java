/** Two planners' plans side by side, and whether they give the same rows. */
@NullMarked
package org.shardscope.app.workbench.plan.compare;

import org.jspecify.annotations.NullMarked;
