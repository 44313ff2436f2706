package org.shardscope.app.monitor.sampling;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import org.shardscope.client.tablet.ThrottlerCheck;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;
import org.shardscope.client.topology.Topology;

/** Turns rounds of polls, given in order, into samples. */
final class SampleBuilder {
    private final Map<String, TabletCounters> countersByAlias = new HashMap<>();

    /** Takes a poll of every tablet in the topology, by alias. */
    List<ShardSample> next(Topology topology, Map<String, Poll> polls) {
        countersByAlias.keySet().retainAll(polls.keySet());
        return topology.shards().stream()
                .filter(shard -> shard.serving() || !shard.tablets().isEmpty())
                .map(shard -> shard(shard, polls))
                .toList();
    }

    private ShardSample shard(Shard shard, Map<String, Poll> polls) {
        Function<Tablet, Poll> pollOf = tablet -> requireNonNull(polls.get(tablet.alias()));
        List<OptionalDouble> rates = shard.tablets().stream()
                .map(tablet -> counters(tablet).advance(pollOf.apply(tablet)))
                .toList();
        // With the primary out of sight, nothing says whether an old heartbeat means lag.
        boolean heartbeats = shard.primary()
                .filter(primary -> pollOf.apply(primary).vars().isPresent()
                        && counters(primary).heartbeatsFlow())
                .isPresent();
        List<TabletSample> tablets = new ArrayList<>();
        List<Lag> replicaLags = new ArrayList<>();
        for (Tablet tablet : shard.tablets()) {
            Poll poll = pollOf.apply(tablet);
            Lag lag = lag(poll.ownLag(), heartbeats);
            tablets.add(new TabletSample(tablet, rates.get(tablets.size()), lag, problem(poll)));
            if (tablet.type() == TabletType.REPLICA) {
                replicaLags.add(lag);
            }
        }
        Optional<ThrottlerCheck> verdict = shard.primary().map(pollOf).flatMap(Poll::shardLag);
        boolean primaryAnswersForShard = verdict.filter(check -> check.verdict() == ThrottlerCheck.Verdict.UNSUPPORTED)
                .isEmpty();
        Lag lag = primaryAnswersForShard
                ? lag(verdict, heartbeats)
                : Lag.worst(tablets.stream()
                        .filter(sample -> sample.tablet().type() == TabletType.PRIMARY
                                || sample.tablet().type() == TabletType.REPLICA)
                        .map(TabletSample::lag)
                        .toList());
        // A primary leaves out the replicas that it cannot reach, and would report a dead one as no lag.
        boolean replicaUnseen = lag instanceof Lag.Measured
                && replicaLags.stream().anyMatch(replica -> replica.value().isEmpty());
        return new ShardSample(shard, replicaUnseen ? Lag.Unknown.MISSING : lag, lag.exceeded(), tablets);
    }

    private TabletCounters counters(Tablet tablet) {
        return countersByAlias.computeIfAbsent(tablet.alias(), _ -> new TabletCounters());
    }

    private static Lag lag(Optional<ThrottlerCheck> answer, boolean heartbeats) {
        return answer.<Lag>map(check -> switch (check.verdict()) {
                    case OK, THRESHOLD_EXCEEDED ->
                        heartbeats ? new Lag.Measured(check.value(), check.threshold()) : Lag.Unknown.STALE;
                    case OFF -> Lag.Unknown.OFF;
                    case APP_DENIED, UNMEASURED, UNSUPPORTED -> Lag.Unknown.MISSING;
                })
                .orElse(Lag.Unknown.MISSING);
    }

    private static Optional<String> problem(Poll poll) {
        return poll.problem()
                .or(() -> poll.vars().filter(vars -> !vars.serving()).map(_ -> "Not serving"))
                .or(() -> poll.ownLag()
                        .filter(check -> check.verdict() == ThrottlerCheck.Verdict.UNMEASURED)
                        .map(check -> "Lag not measured: " + check.message()));
    }
}
