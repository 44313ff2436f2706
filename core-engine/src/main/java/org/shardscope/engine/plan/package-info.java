/** Turns a statement into operators. Pure: it does no I/O, so it also runs offline. */
@NullMarked
package org.shardscope.engine.plan;

import org.jspecify.annotations.NullMarked;
