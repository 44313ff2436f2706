package org.shardscope.engine.columnar;

import java.time.Duration;
import java.util.Optional;
import org.shardscope.engine.wire.ServerAddress;

/** What a learner needs of its shard. */
public interface LearnerSource {
    /**
     * A primary, and the keyspace's database on it.
     *
     * @param history changes when the shard's past does, as by a restore; all is then copied afresh
     */
    record Primary(ServerAddress address, String history) {}

    Primary primary();

    boolean follows(String table);

    /** How far behind a follower is whose newest heartbeat is this; empty while the primary writes none. */
    Optional<Duration> delayAt(long heartbeat);

    /** The learner may come to need all that is logged after this position; an empty one means all that is there. */
    void keepLogsFrom(String position);

    /** A learner that has failed must not fill the shard's disk with logs. */
    void releaseLogs();
}
