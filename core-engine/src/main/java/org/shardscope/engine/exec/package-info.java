/** Streaming operators that run a plan. */
@NullMarked
package org.shardscope.engine.exec;

import org.jspecify.annotations.NullMarked;
