/** The views of what a run gave: the grid, the value viewer and the log. */
@NullMarked
package org.shardscope.app.workbench.grid;

import org.jspecify.annotations.NullMarked;
