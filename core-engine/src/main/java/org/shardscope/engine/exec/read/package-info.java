/** Runs the operators of a read plan as streams of rows. */
@NullMarked
package org.shardscope.engine.exec.read;

import org.jspecify.annotations.NullMarked;
