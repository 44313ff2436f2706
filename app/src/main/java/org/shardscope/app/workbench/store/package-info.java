/** What the Workbench keeps on disk: the user's files, the open tabs and the history. */
@NullMarked
package org.shardscope.app.workbench.store;

import org.jspecify.annotations.NullMarked;
