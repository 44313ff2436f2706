/** The controls and the stylesheet that the explorer's tabs share. */
@NullMarked
package org.shardscope.app.collation.controls;

import org.jspecify.annotations.NullMarked;
