package org.shardscope.app.monitor.changes;

import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterPart;
import org.shardscope.app.connections.LiveTopology;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.ui.Words;
import org.shardscope.client.support.Worker;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;

/** Looks now and then for what no counter shows: new definitions, switched traffic, and jobs that have failed. */
public final class ClusterChanges implements AutoCloseable {
    private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(10);

    /** vtctld asks every primary for its jobs, so a large or slow cluster is asked less often. */
    private static final Duration PAUSE_PER_SHARD = Duration.ofMillis(250);

    private static final int PAUSE_PER_LOOK = 5;

    private final LiveTopology topology;
    private final boolean vtctldInReach;
    private final DefinitionWatch definitions;
    private final JobWatch jobs;
    private final ChangeLog log = new ChangeLog();
    private final Map<String, List<String>> servingShards = new HashMap<>();
    private final Worker worker;

    public ClusterChanges(ClusterConnection connection) {
        topology = connection.topology();
        vtctldInReach =
                connection.has(ClusterPart.VTCTLD) && connection.client().hasVtctld();
        definitions = new DefinitionWatch(connection.client(), log);
        jobs = new JobWatch(connection.client(), log);
        worker = Worker.looping("cluster-changes", SHORTEST_PAUSE, this::round);
    }

    private Duration round() {
        long began = System.nanoTime();
        look();
        return Collections.max(List.of(
                SHORTEST_PAUSE,
                PAUSE_PER_SHARD.multipliedBy(topology.current().shards().size()),
                Duration.ofNanos(System.nanoTime() - began).multipliedBy(PAUSE_PER_LOOK)));
    }

    /** The first look only learns how things stand. What cannot be read is compared at a later look. Blocks. */
    public synchronized void look() {
        LiveTopology.Snapshot listed = topology.snapshot();
        if (listed.failure().isPresent()) {
            return;
        }
        listed.topology().keyspaces().forEach(this::followServingShards);
        if (vtctldInReach) {
            definitions.look(listed.topology());
            jobs.look(listed.topology());
        } else if (!listed.topology().keyspaces().isEmpty()) {
            jobs.lookThroughGateway(listed.topology());
        }
    }

    /** A reshard's switch of writes shows here also after the workflow has gone, and with only vtgate. */
    private void followServingShards(Keyspace keyspace) {
        List<String> now = keyspace.servingShards().stream().map(Shard::name).toList();
        List<String> before = servingShards.getOrDefault(keyspace.name(), List.of());
        List<String> gone =
                before.stream().filter(shard -> !now.contains(shard)).toList();
        List<String> come =
                now.stream().filter(shard -> !before.contains(shard)).toList();
        if (!gone.isEmpty() && !come.isEmpty()) {
            log.event(
                    keyspace.name(),
                    Event.Kind.TRAFFIC,
                    "Writes to %s were switched from %s to %s."
                            .formatted(keyspace.name(), Words.list(gone), Words.list(come)));
        }
        // Half-way through a switch, both sides serve, or neither.
        if (before.isEmpty() || (!gone.isEmpty() && !come.isEmpty())) {
            servingShards.put(keyspace.name(), now);
        }
    }

    /** What has been found since the last call. Does not block. */
    public Found drain() {
        return log.drain();
    }

    /** The alerts are worth a notification, and are not among the events. */
    public record Found(List<Event> events, List<Event> alerts) {}

    @Override
    public void close() {
        worker.close();
    }
}
