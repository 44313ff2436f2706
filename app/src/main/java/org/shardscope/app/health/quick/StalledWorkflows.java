package org.shardscope.app.health.quick;

import static org.shardscope.app.health.check.Severity.NOTE;
import static org.shardscope.app.health.check.Severity.WARNING;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.app.health.check.Severity;
import org.shardscope.app.ui.Destination;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.workflow.Flow;
import org.shardscope.client.admin.workflow.Workflow;

/** A workflow should be moving, or be ended. */
public final class StalledWorkflows extends HealthCheck {
    private static final Duration FAR_BEHIND = Duration.ofHours(1);
    private static final Duration LONG_STOPPED = Duration.ofDays(1);
    private static final Duration LONG_SWITCHED = Duration.ofDays(7);

    private final Instant now;

    public StalledWorkflows(Instant now) {
        super("workflow", "Workflows", Applies.TO_CLUSTERS);
        this.now = now;
    }

    @Override
    protected void check(ClusterFacts facts, CheckOutcome outcome) throws ClusterException {
        facts.workflows().problems().forEach(problem -> outcome.notChecked("", problem));
        facts.workflows().workflows().forEach(workflow -> judge(workflow, outcome));
    }

    void judge(Workflow workflow, CheckOutcome outcome) {
        Flow flow = workflow.active();
        String purged = "Its copy grows stale, and cannot catch up once the source purges its binary logs.";
        if (flow.state() == Flow.State.ERROR) {
            report(
                    workflow,
                    WARNING,
                    "It has stopped on an error.",
                    purged,
                    "Mend the cause and start it, or cancel it.",
                    outcome);
        } else if (workflow.traffic().allSwitched()
                && (workflow.forward().updated().isEmpty() || idleFor(workflow.forward(), LONG_SWITCHED))) {
            // The local cluster does not say when.
            Optional<Instant> switched = workflow.forward().updated();
            report(
                    workflow,
                    switched.isPresent() ? WARNING : NOTE,
                    "Its traffic was switched%s, and it has not been completed."
                            .formatted(switched.map(time -> " " + Words.age(time) + " ago")
                                    .orElse("")),
                    "The old side still takes room, and every write is copied back to it.",
                    "Complete it.",
                    outcome);
        } else if (flow.state() == Flow.State.STOPPED) {
            // A unique lookup's backfill stops by itself, and from then on the gateway keeps the table.
            boolean filled = workflow.kind() == Workflow.Kind.LOOKUP_VINDEX && !flow.copying();
            report(
                    workflow,
                    !filled && idleFor(flow, LONG_STOPPED) ? WARNING : NOTE,
                    "It is stopped"
                            + flow.updated()
                                    .map(time -> ", and last moved " + Words.age(time) + " ago.")
                                    .orElse("."),
                    filled ? "Queries do not use its vindex until it is externalized." : purged,
                    filled ? "Externalize it, or cancel it." : "Start it, or cancel it.",
                    outcome);
        } else if (flow.lag().filter(lag -> lag.compareTo(FAR_BEHIND) > 0).isPresent()) {
            report(
                    workflow,
                    WARNING,
                    "It is " + Words.span(flow.lag().get()) + " behind" + (flow.throttled() ? ", and throttled." : "."),
                    purged,
                    "See what holds it back, or cancel it.",
                    outcome);
        } else if (flow.state() == Flow.State.COPYING && idleFor(flow, LONG_STOPPED)) {
            report(
                    workflow,
                    WARNING,
                    "Its copy last moved " + Words.age(flow.updated().orElseThrow()) + " ago.",
                    purged,
                    "See what holds it back, or cancel it.",
                    outcome);
        }
    }

    private boolean idleFor(Flow flow, Duration time) {
        return flow.updated().filter(last -> last.isBefore(now.minus(time))).isPresent();
    }

    private static void report(
            Workflow workflow,
            Severity severity,
            String message,
            String consequence,
            String advice,
            CheckOutcome outcome) {
        outcome.found(severity, workflow.id(), message)
                .causing(consequence)
                .shownBy(workflow.active().feeds().stream()
                        .filter(feed -> !feed.message().isEmpty())
                        .map(feed -> feed.source() + " to " + feed.target() + ": " + feed.message())
                        .toList())
                .fixedBy(new Fix.Visit(
                        advice,
                        Destination.OPERATIONS,
                        "Workflows",
                        workflow.target().keyspace()));
    }
}
