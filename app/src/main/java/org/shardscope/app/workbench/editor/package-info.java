/** The SQL editor, and as much of SQL's syntax as it needs: tokens, and where statements end. */
@NullMarked
package org.shardscope.app.workbench.editor;

import org.jspecify.annotations.NullMarked;
