/** Tables and their columns, in the app's style. */
@NullMarked
package org.shardscope.app.ui.table;

import org.jspecify.annotations.NullMarked;
