package org.shardscope.app.health.check;

import org.shardscope.client.Capabilities;
import org.shardscope.client.ClusterException;

/** One question about a cluster. It keeps no state, and only reads. */
public abstract class HealthCheck {
    public enum Applies {
        EVERYWHERE,
        TO_CLUSTERS,
        TO_VITESS
    }

    private final String id;
    private final String title;
    private final Applies applies;

    protected HealthCheck(String id, String title, Applies applies) {
        this.id = id;
        this.title = title;
        this.applies = applies;
    }

    /** What scripts and mutes know it by. */
    public final String id() {
        return id;
    }

    public final String title() {
        return title;
    }

    public final boolean appliesTo(Capabilities capabilities) {
        return switch (applies) {
            case EVERYWHERE -> true;
            case TO_CLUSTERS -> capabilities.sharded();
            case TO_VITESS -> capabilities.hasVitessLimits();
        };
    }

    /** A failure leaves the rest unchecked, and says so. */
    public final CheckOutcome run(ClusterFacts facts) {
        CheckOutcome outcome = new CheckOutcome(this);
        outcome.attempt("", () -> check(facts, outcome));
        return outcome;
    }

    protected abstract void check(ClusterFacts facts, CheckOutcome outcome) throws ClusterException;
}
