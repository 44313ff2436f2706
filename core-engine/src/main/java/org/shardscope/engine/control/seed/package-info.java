/** Gives a new cluster its tables and rows. */
@NullMarked
package org.shardscope.engine.control.seed;

import org.jspecify.annotations.NullMarked;
