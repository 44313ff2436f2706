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
import java.util.concurrent.atomic.AtomicBoolean;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.support.ClusterException;
import org.shardscope.client.throttler.ThrottlerReader;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;
import org.shardscope.client.topology.Topology;

/** Polls every tablet of a cluster, and follows its topology. */
final class TabletProbe implements Probe {
    private static final long TOPOLOGY_MILLIS = 10_000;
    private static final long URGENT_TOPOLOGY_MILLIS = 1000;

    /** Above this many tablets, a round's requests are spread over most of the period. */
    private static final int MOST_POLLED_AT_ONCE = 50;

    private final ClusterClient client;
    private final boolean local;
    private final ThrottlerReader throttlers;
    private final SampleBuilder builder = new SampleBuilder();
    private final LocalPace pace = new LocalPace();
    private final AtomicBoolean readingTopology = new AtomicBoolean();
    private volatile Topology topology;
    private volatile Optional<String> topologyProblem = Optional.empty();
    private volatile long doubtedAt;
    private Set<List<Object>> lastDoubts = Set.of();
    private long topologyReadAt;
    private Duration localPeriod = LocalPace.BUSY;

    TabletProbe(ClusterConnection connection) {
        client = connection.client();
        local = connection.capabilities().managesServers();
        throttlers = new ThrottlerReader(client);
        topology = connection.topology().current();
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
        Topology polled = topology;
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
                    return Poll.of(tablet, client.tablets(), throttlers);
                }));
            }
        }
        followTopology(time.end(), period, pollers);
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
                doubtedAt = time.end();
            }
            lastDoubts = doubts;
            Sample sample = builder.next(time, period, new SampleBuilder.Polled(polled, polls, topologyProblem));
            pace.note(sample);
            return sample;
        };
    }

    /** A reparent shows on the tablets first, and for a while after each new sign the topology is read more often. */
    private void followTopology(long now, Duration period, ExecutorService pollers) {
        long wait = Math.abs(now - doubtedAt) < TOPOLOGY_MILLIS ? URGENT_TOPOLOGY_MILLIS : TOPOLOGY_MILLIS;
        if (Math.abs(now - topologyReadAt) + period.toMillis() / 2 < wait
                || !readingTopology.compareAndSet(false, true)) {
            return;
        }
        topologyReadAt = now;

        pollers.execute(() -> {
            try {
                topology = client.topology();
                topologyProblem = Optional.empty();
            } catch (ClusterException e) {
                topologyProblem = Optional.of(Words.reason(e) + " These are the tablets that it listed last.");
            } finally {
                readingTopology.set(false);
            }
        });
    }
}
