package org.shardscope.app.monitor.sampling;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.LiveTopology;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.throttler.ThrottlerReader;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;
import org.shardscope.client.topology.Topology;

/** Polls every tablet of a cluster, and follows its topology. */
final class TabletProbe implements Probe {
    /** Above this many tablets, a round's requests are spread over most of the period. */
    private static final int MOST_POLLED_AT_ONCE = 50;

    private final ClusterClient client;
    private final boolean local;
    private final ThrottlerReader throttlers;
    private final SampleBuilder builder = new SampleBuilder();
    private final LocalPace pace = new LocalPace();
    private final LiveTopology live;
    private final ServerReader servers;
    private volatile Topology topology;
    private Set<List<Object>> lastDoubts = Set.of();

    private Duration localPeriod = LocalPace.BUSY;

    TabletProbe(ClusterConnection connection) {
        client = connection.client();
        local = connection.capabilities().managesServers();
        throttlers = new ThrottlerReader(client);
        servers = new ServerReader(client);
        live = connection.topology();
        topology = live.current();
    }

    /** A tablet's counters are about 50 kB, so no more than about 100 tablets are polled a second. */
    static Duration periodFor(int tablets) {
        return Duration.ofSeconds(tablets <= 100 ? 1 : tablets <= 200 ? 2 : tablets <= 500 ? 5 : 10);
    }

    @Override
    public Duration period() {
        return local ? localPeriod : periodFor(topology.tablets().size());
    }

    @Override
    public Round start(Interval time, ExecutorService pollers) {
        LiveTopology.Snapshot listed = live.snapshot();
        Topology polled = listed.topology().completedFrom(topology);
        topology = polled;
        Duration period = period();
        List<Shard> shards = polled.shards();
        Duration spread = polled.tablets().size() > MOST_POLLED_AT_ONCE
                ? period.multipliedBy(3).dividedBy(5)
                : Duration.ZERO;
        Map<Tablet, Future<Poll>> pending = new HashMap<>();
        for (int i = 0; i < shards.size(); i++) {
            Duration delay = spread.multipliedBy(i).dividedBy(shards.size());
            for (Tablet tablet : shards.get(i).tablets()) {
                pending.put(tablet, pollers.submit(() -> {
                    Thread.sleep(delay);
                    return servers.complete(Poll.of(tablet, client.tablets(), throttlers), tablet, period);
                }));
            }
        }

        localPeriod = pace.period();
        return () -> {
            Map<String, Poll> polls = new HashMap<>();
            Set<List<Object>> doubts = new HashSet<>();
            for (Map.Entry<Tablet, Future<Poll>> entry : pending.entrySet()) {
                Poll poll = entry.getValue().get();
                polls.put(entry.getKey().alias(), poll);
                boolean primary = entry.getKey().type() == TabletType.PRIMARY;
                if (poll.vars().map(vars -> vars.primary() != primary).orElse(primary)) {
                    doubts.add(List.of(entry.getKey().alias(), poll.vars().isPresent()));
                }
            }
            if (!lastDoubts.containsAll(doubts)) {
                live.refresh(); // A reparent shows on the tablets first.
            }
            lastDoubts = doubts;
            Sample sample =
                    builder.next(time, period, new SampleBuilder.Polled(polled, polls, problem(listed, polled)));
            pace.note(sample);
            return sample;
        };
    }

    private static Optional<String> problem(LiveTopology.Snapshot listed, Topology polled) {
        List<String> cells = listed.topology().unreadCells();
        return listed.failure()
                .map(why -> why + " These are the tablets that it listed last.")
                .or(() -> Optional.of("The topology of %s %s cannot be read. %s"
                                .formatted(
                                        cells.size() == 1 ? "cell" : "cells",
                                        String.join(", ", cells),
                                        polled.unreadCells().isEmpty()
                                                ? "The tablets that were there last are still watched."
                                                : "The tablets there are not known, so there are no totals."))
                        .filter(_ -> !cells.isEmpty()));
    }
}
