/** Running a tab's statements, and what came of each. */
@NullMarked
package org.shardscope.app.workbench.run;

import org.jspecify.annotations.NullMarked;
