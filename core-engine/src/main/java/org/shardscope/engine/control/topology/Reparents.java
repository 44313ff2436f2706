package org.shardscope.engine.control.topology;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.gateway.shard.TrafficHold;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.TabletAlias;
import org.shardscope.engine.tablet.replicaset.PromotionLoss;
import org.shardscope.engine.tablet.replicaset.Reparenting;
import org.shardscope.engine.tablet.replicaset.ReplicaSet;

/** Planned and emergency reparents. Each tells its steps to {@code events}. */
public final class Reparents {
    /** How long open transactions get to end before they are rolled back. */
    private static final Duration DRAIN_LIMIT = Duration.ofSeconds(3);
    /** The successor has just caught up, so this is only reached if it has since stopped. */
    private static final Duration HAND_OVER_LIMIT = Duration.ofSeconds(5);

    private static final Duration USUAL_CATCH_UP_LIMIT = Duration.ofSeconds(30);

    private static final int CATCH_UP_ROUNDS = 4;
    private static final Duration CLOSE_BEHIND = Duration.ofMillis(100);

    private final LocalTopology topology;
    private final Map<ShardId, PromotionLoss> shown = new ConcurrentHashMap<>();

    /** Which replicas may become the primary, and how long one may take to catch up. */
    public record Choice(Predicate<LocalTablet> allowed, Duration catchUpLimit) {
        public static final Choice ANY = new Choice(_ -> true, USUAL_CATCH_UP_LIMIT);
    }

    public Reparents(LocalTopology topology) {
        this.topology = topology;
    }

    /** Hands the shard over with its traffic held, so that clients see no error. */
    public LocalTablet planned(ReplicaSet shard, Choice choice, Consumer<String> events) {
        Reparenting reparenting = shard.reparenting();
        if (!reparenting.primaryCooperates()) {
            throw new EngineException(
                    "The primary of %s is down or cannot commit, so it cannot hand over. Use an emergency reparent."
                            .formatted(shard.id()));
        }
        LocalTablet successor = reparenting.candidate(choice.allowed());
        events.accept("Waiting for " + successor.spec().alias() + " to catch up");
        // What comes in during one round is left for the next, and what comes in during the last is applied in the
        // hold.
        for (int round = 0; round < CATCH_UP_ROUNDS; round++) {
            long start = System.nanoTime();
            reparenting.catchUp(successor, choice.catchUpLimit());
            if (System.nanoTime() - start < CLOSE_BEHIND.toNanos()) {
                break;
            }
        }
        try (TrafficHold hold = topology.gateway()
                .hold(TrafficHold.Scope.of(shard.id()), DRAIN_LIMIT, TrafficHold.Stragglers.ROLL_BACK)) {
            reparenting.handOver(successor, HAND_OVER_LIMIT);
            events.accept("%s is the primary. Traffic was held for %d ms"
                    .formatted(successor.spec().alias(), hold.age().toMillis()));
        }
        return successor;
    }

    /** What {@link #emergency} would lose now. Having asked is what allows it to lose exactly that. */
    public PromotionLoss loss(ReplicaSet shard, Choice choice) {
        if (shard.reparenting().primaryCooperates()) {
            TabletAlias candidate =
                    shard.reparenting().candidate(choice.allowed()).spec().alias();
            return new PromotionLoss(candidate, true, 0, Map.of(), Optional.empty());
        }
        PromotionLoss loss = shard.reparenting().preview(choice.allowed());
        shown.put(shard.id(), loss);
        return loss;
    }

    /** Promotes a replica whatever the state of the primary. It refuses, once, a loss that has not been shown. */
    public LocalTablet emergency(ReplicaSet shard, Choice choice, Consumer<String> events) {
        if (shard.reparenting().primaryCooperates()) {
            events.accept("The primary answers, so it hands over all its commits");
            LocalTablet successor = shard.reparenting().candidate(choice.allowed());
            shard.membership().startReplication(successor);
            return planned(shard, new Choice(successor::equals, choice.catchUpLimit()), events);
        }
        TabletAlias old = shard.primary().spec().alias();
        PromotionLoss loss = shard.reparenting()
                .force(choice.allowed(), now -> !now.losesCommits() || now.equals(shown.put(shard.id(), now)));
        shown.remove(shard.id());
        events.accept("Fenced " + old + ", which rejoins as a replica");
        events.accept(loss.describe());
        return topology.tablet(loss.candidate().toString());
    }
}
