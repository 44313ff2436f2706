/** The SQL editor: highlighting, completion and search. */
@NullMarked
package org.shardscope.app.workbench.editor;

import org.jspecify.annotations.NullMarked;
