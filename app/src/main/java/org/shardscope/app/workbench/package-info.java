/** The Workbench screen: a SQL editor, the result grid and the plan. */
@NullMarked
package org.shardscope.app.workbench;

import org.jspecify.annotations.NullMarked;
