/** The Monitor screen: load, lag and throttling over time, and the backfill that makes them move. */
@NullMarked
package org.shardscope.app.monitor;

import org.jspecify.annotations.NullMarked;
