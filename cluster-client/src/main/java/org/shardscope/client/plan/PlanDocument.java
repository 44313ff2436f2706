package org.shardscope.client.plan;

import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;

/** A plan, and the text in which the gateway or the server gave it. */
public record PlanDocument(PlanNode root, String text) {
    /** Whether the statement ran, so that operators have their {@link Actuals}. */
    public boolean analyzed() {
        return root.walk().anyMatch(node -> node.actuals().isPresent());
    }

    /** The operator with the most time of its own, or without times, the most shard queries and then the most rows. */
    public Optional<PlanNode> costliest() {
        Comparator<Actuals> cost = Comparator.<Actuals, Duration>comparing(
                        actuals -> actuals.ownTime().orElse(Duration.ZERO))
                .thenComparingLong(Actuals::shardQueries)
                .thenComparingLong(Actuals::rows);
        return root.walk()
                .filter(node -> node.actuals().isPresent())
                .max(Comparator.comparing(node -> node.actuals().orElseThrow(), cost));
    }
}
