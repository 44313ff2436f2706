package org.shardscope.app.operations.workflow;

import java.time.Duration;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import org.shardscope.app.ui.Status;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.table.Rows;
import org.shardscope.client.admin.workflow.Flow;
import org.shardscope.client.admin.workflow.Traffic;
import org.shardscope.client.admin.workflow.Workflow;
import org.shardscope.client.admin.workflow.WorkflowStep;

/**
 * A workflow as its table words it.
 *
 * @param total an estimate of the rows to copy, which may be well off
 * @param speed in rows a second
 */
record WorkflowRow(Workflow workflow, OptionalLong total, OptionalDouble speed) {
    String description() {
        Workflow.Side source = workflow.source();
        String tables = Words.list(workflow.tables());
        if (workflow.forward().isReverse()) {
            return "The way back of a workflow in " + source.keyspace();
        }
        return switch (workflow.kind()) {
            case RESHARD ->
                "Reshard " + Words.list(source.shards()) + " into "
                        + Words.list(workflow.target().shards());
            case MOVE_TABLES -> "Move " + tables + " from " + source.keyspace();
            case LOOKUP_VINDEX -> "Backfill a vindex of " + source.keyspace();
            case OTHER -> "Copy " + tables + " from " + source.keyspace();
        };
    }

    Status state() {
        Flow flow = workflow.active();
        Status status = status(flow.state(), flow.throttled());
        return flow.equals(workflow.forward()) || !status.text().equals("Following")
                ? status
                : new Status("Following back", status.tone());
    }

    /** A stream's error, or why no step is offered; empty if all is well. */
    String trouble() {
        if (workflow.forward().isReverse()) {
            return WorkflowStep.CANCEL.obstacle(workflow).orElse("");
        }
        return workflow.active().feeds().stream()
                .filter(feed -> feed.state() == Flow.State.ERROR)
                .map(feed -> feed.target() + ": " + Words.oneLine(feed.message())
                        + (workflow.traffic().allSwitched()
                                ? "\nIt cannot be completed while a stream is in error. Mend the cause and start it, or stop it to give up the way back."
                                : ""))
                .findFirst()
                .orElse("");
    }

    static Status status(Flow.State state, boolean throttled) {
        return switch (state) {
            case ERROR -> new Status("Error", Tone.DANGER);
            case UNKNOWN -> new Status("Unknown", Tone.WARNING);
            case STOPPED -> new Status("Stopped", Tone.WARNING);
            case FROZEN -> new Status("Frozen", Tone.NEUTRAL);
            case COPYING -> throttled ? new Status("Throttled", Tone.WARNING) : new Status("Copying", Tone.ACCENT);
            case FOLLOWING -> throttled ? new Status("Throttled", Tone.WARNING) : new Status("Following", Tone.SUCCESS);
        };
    }

    /** The rows that are left, unless the copy has outrun the estimate and so shown it to be wrong. */
    private OptionalLong remaining() {
        return total.stream()
                .map(all -> all - workflow.forward().rowsCopied())
                .filter(left -> left > 0)
                .findFirst();
    }

    Rows.Progress progress() {
        long copied = workflow.forward().rowsCopied();
        if (!workflow.forward().copying()) {
            // Vitess may not record the last rows of a copy until the next write.
            return new Rows.Progress(OptionalDouble.of(1), "All");
        }
        if (remaining().isEmpty()) {
            return new Rows.Progress(OptionalDouble.empty(), Words.count(copied, "row") + " so far");
        }
        double share = (double) copied / total.orElseThrow();
        return new Rows.Progress(OptionalDouble.of(share), "about " + (int) (share * 100) + "%");
    }

    private boolean copyRuns() {
        return workflow.forward().state() == Flow.State.COPYING;
    }

    String rowsPerSecond() {
        if (!copyRuns()) {
            return Words.NONE;
        }
        return speed.isPresent() ? Words.number(speed.getAsDouble(), 0) : "Unknown";
    }

    String timeLeft() {
        if (!copyRuns()) {
            return Words.NONE;
        }
        return remaining().isPresent() && speed.orElse(0) > 0
                ? Words.span(Duration.ofSeconds((long) Math.ceil(remaining().getAsLong() / speed.getAsDouble())))
                : "Unknown";
    }

    String lag() {
        return workflow.active().lag().map(Words::span).orElse(workflow.active().copying() ? Words.NONE : "Unknown");
    }

    String traffic() {
        Traffic traffic = workflow.traffic();
        if (!workflow.kind().switchesTraffic() || workflow.forward().isReverse()) {
            return Words.NONE;
        }
        if (!traffic.known()) {
            return "Unknown";
        }
        if (traffic.allSwitched() || traffic.noneSwitched()) {
            return traffic.allSwitched() ? "All switched" : "Not switched";
        }
        if (traffic.reads() == Traffic.Share.SOME || traffic.writes() == Traffic.Share.SOME) {
            return "Partly switched";
        }
        return traffic.reads() == Traffic.Share.ALL ? "Reads switched" : "Writes switched";
    }
}
