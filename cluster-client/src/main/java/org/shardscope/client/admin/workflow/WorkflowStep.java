package org.shardscope.client.admin.workflow;

import java.util.Optional;
import java.util.stream.Stream;
import org.shardscope.client.admin.workflow.Workflow.Kind;

/** The steps that move traffic or delete data, and when each is safe. Vitess allows more. */
public enum WorkflowStep {
    SWITCH,
    REVERSE,
    COMPLETE,
    CANCEL;

    public boolean allowed(Workflow workflow) {
        return obstacle(workflow).isEmpty();
    }

    /** Why the step cannot be taken now, as a sentence. */
    public Optional<String> obstacle(Workflow workflow) {
        return Optional.of(why(workflow)).filter(reason -> !reason.isEmpty());
    }

    private String why(Workflow workflow) {
        if (workflow.forward().isReverse()) {
            return "%s is the way back of a workflow in %s, and is steered only through that one. What it writes to may be the live data."
                    .formatted(workflow.id(), workflow.source().keyspace());
        }
        if (this == COMPLETE
                && Stream.concat(Stream.of(workflow.forward()), workflow.reverse().stream())
                        .anyMatch(flow -> flow.state() == Flow.State.ERROR)) {
            return "A stream is in error, so the two sides may differ.";
        }
        if (workflow.kind() == Kind.LOOKUP_VINDEX) {
            return switch (this) {
                case SWITCH, REVERSE -> "A backfill has no traffic.";
                case COMPLETE -> unless(!workflow.forward().copying(), "It is still copying.");
                case CANCEL -> "";
            };
        }
        Traffic traffic = workflow.traffic();
        if (!traffic.known()) {
            return "Where its traffic goes is unknown.";
        }
        return switch (this) {
            case SWITCH ->
                traffic.allSwitched()
                        ? "All its traffic is switched."
                        : unless(
                                workflow.active().caughtUp() || traffic.writes() == Traffic.Share.ALL,
                                "Not every stream follows its source.");
            case REVERSE -> unless(!traffic.noneSwitched(), "None of its traffic is switched.");
            case COMPLETE -> unless(traffic.allSwitched(), "Not all its traffic is switched.");
            case CANCEL ->
                traffic.noneSwitched()
                        // Vitess goes by the routing rules alone, which someone may have changed.
                        ? unless(
                                workflow.forward().feeds().stream()
                                        .noneMatch(feed -> feed.state() == Flow.State.FROZEN),
                                "Its writes were switched, so the target may have rows that the source lacks.")
                        : "Some of its traffic is switched.";
        };
    }

    private static String unless(boolean condition, String reason) {
        return condition ? "" : reason;
    }
}
