/** Results on disk, and the forms in which they leave: CSV, JSON, SQL and the clipboard. */
@NullMarked
package org.shardscope.app.workbench.rows;

import org.jspecify.annotations.NullMarked;
