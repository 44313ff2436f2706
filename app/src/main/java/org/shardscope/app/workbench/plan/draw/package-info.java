/** A plan as a graph, as a tree, and one operator in full. */
@NullMarked
package org.shardscope.app.workbench.plan.draw;

import org.jspecify.annotations.NullMarked;
