/** The Monitor screen: live queries per second and replication lag, and the backfill that makes them move. */
@NullMarked
package org.shardscope.app.monitor;

import org.jspecify.annotations.NullMarked;
