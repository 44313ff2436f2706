/** A table page by page: its filter, its order, and the way along its foreign keys. */
@NullMarked
package org.shardscope.app.workbench.browse;

import org.jspecify.annotations.NullMarked;
