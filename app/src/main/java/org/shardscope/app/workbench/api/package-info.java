/** How panes and other screens use the Workbench. */
@NullMarked
package org.shardscope.app.workbench.api;

import org.jspecify.annotations.NullMarked;
