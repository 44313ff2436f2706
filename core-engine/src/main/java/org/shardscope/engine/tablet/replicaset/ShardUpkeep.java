package org.shardscope.engine.tablet.replicaset;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.shardscope.client.support.Worker;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.replication.BinlogPurger;
import org.shardscope.engine.tablet.replication.Replication;
import org.shardscope.engine.tablet.server.ControlConnection;

/** The work that repeats for one arrangement of a shard's tablets. A change of roles or members replaces it. */
final class ShardUpkeep implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofMillis(250);

    private final List<Worker> tasks = new ArrayList<>();
    private final List<ControlConnection> connections = new ArrayList<>();

    ShardUpkeep(ReplicaSet shard, Replication replication) {
        List<LocalTablet> tablets = shard.tablets();
        BinlogPurger purger = new BinlogPurger(
                replication, tablets.stream().map(this::connectionTo).toList(), shard.followers());
        tasks.add(Worker.repeating("binlog purge of " + shard.id(), INTERVAL, () -> {
            // A tablet that is away may ask for any of the logs when it is back.
            if (tablets.stream().allMatch(tablet -> tablet.isServing() && tablet.isReachable())) {
                purger.purge();
            }
        }));
        tasks.add(Worker.repeating(
                "throttlers of " + shard.id(),
                INTERVAL,
                () -> tablets.forEach(tablet -> tablet.throttler().observe())));
    }

    private ControlConnection connectionTo(LocalTablet tablet) {
        ControlConnection connection = new ControlConnection(tablet.server().address());
        connections.add(connection);
        return connection;
    }

    @Override
    public void close() {
        tasks.forEach(Worker::close);
        connections.forEach(ControlConnection::close);
    }
}
