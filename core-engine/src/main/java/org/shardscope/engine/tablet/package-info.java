/** One server with what stands before it: heartbeat, probes, throttler and HTTP pages. */
@NullMarked
package org.shardscope.engine.tablet;

import org.jspecify.annotations.NullMarked;
