package org.shardscope.client.plan;

import java.time.Duration;
import org.shardscope.client.topology.Tablet;

/**
 * A statement that a tablet is running.
 *
 * @param shard as {@code keyspace/shard}
 * @param connectionId of the tablet's connection to its server, which later statements use too
 * @param started as the tablet wrote it. With the connection, it tells this statement from those
 */
public record LiveQuery(String shard, Tablet tablet, long connectionId, String started, Duration running, String sql) {
    public boolean isSameRunAs(LiveQuery other) {
        return tablet.alias().equals(other.tablet.alias())
                && connectionId == other.connectionId
                && started.equals(other.started);
    }
}
