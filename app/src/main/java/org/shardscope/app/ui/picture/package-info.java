/** Large drawings: zooming them, and saving them as PNG. */
@NullMarked
package org.shardscope.app.ui.picture;

import org.jspecify.annotations.NullMarked;
