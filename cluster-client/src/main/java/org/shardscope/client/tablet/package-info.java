/** A tablet's counters and throttler, read over HTTP. */
@NullMarked
package org.shardscope.client.tablet;

import org.jspecify.annotations.NullMarked;
