/** A statement's plan: drawn, analyzed, compared between planners and explained in words. */
@NullMarked
package org.shardscope.app.workbench.plan;

import org.jspecify.annotations.NullMarked;
