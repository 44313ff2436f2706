/** The state of the Workbench's tabs. */
@NullMarked
package org.shardscope.app.workbench.tabs;

import org.jspecify.annotations.NullMarked;
