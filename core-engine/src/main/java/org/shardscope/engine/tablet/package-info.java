/** One server process, its pool, heartbeat, throttler, statistics and HTTP endpoints. */
@NullMarked
package org.shardscope.engine.tablet;

import org.jspecify.annotations.NullMarked;
