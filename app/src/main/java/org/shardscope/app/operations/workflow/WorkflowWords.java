package org.shardscope.app.operations.workflow;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.shardscope.app.ui.Words;
import org.shardscope.client.Capabilities;
import org.shardscope.client.admin.workflow.Leftovers;
import org.shardscope.client.admin.workflow.SwitchOrder;
import org.shardscope.client.admin.workflow.TableMoves;
import org.shardscope.client.admin.workflow.VDiff;
import org.shardscope.client.admin.workflow.Workflow;
import org.shardscope.client.admin.workflow.Workflow.Kind;
import org.shardscope.client.admin.workflow.Workflows;
import org.shardscope.client.topology.TabletType;

/** What each step of a workflow does on this cluster. */
record WorkflowWords(Workflow workflow, Capabilities cluster) {
    String side(Workflow.Side side) {
        return workflow.kind() == Kind.RESHARD ? Words.list(side.shards()) : side.keyspace();
    }

    String destination(SwitchOrder order) {
        return side(order.back() ? workflow.source() : workflow.target());
    }

    static String traffic(List<TabletType> types) {
        if (types.contains(TabletType.PRIMARY)) {
            return "All reads and writes";
        }
        return types.size() > 1
                ? "Reads from replica and rdonly tablets"
                : types.contains(TabletType.REPLICA) ? "Reads from replica tablets" : "Reads from rdonly tablets";
    }

    String switching(SwitchOrder order) {
        boolean onlyReads = order.types().contains(TabletType.PRIMARY) && !order.movesWrites(workflow.traffic());
        String sentence = (onlyReads ? "All reads" : traffic(order.types()))
                + (order.cells().isEmpty() ? "" : " in " + Words.list(order.cells()))
                + (order.back() ? " go back to " : " go to ")
                + destination(order) + ".";
        if (!order.movesWrites(workflow.traffic())) {
            return sentence + " Writes stay where they are.";
        }
        if (cluster.alwaysHoldsWrites()) {
            sentence += " Writes are held for a moment while it catches up.";
        }
        return workflow.extent() == Workflow.Extent.ONE_TENANT
                ? sentence + " A tenant's writes cannot be switched back."
                : sentence
                        + " Its changes then flow to %s, so this can be undone."
                                .formatted(side(order.back() ? workflow.target() : workflow.source()));
    }

    List<String> switchWarnings(SwitchOrder order) {
        if (!order.movesWrites(workflow.traffic())) {
            return cluster.reversesReadsAlone() || workflow.reverse().isPresent()
                    ? List.of()
                    : List.of("This Vitess cannot reverse reads until the writes have been switched too.");
        }
        return cluster.alwaysHoldsWrites()
                ? List.of()
                : List.of(
                        "Queries to the primaries may wait or fail during the switch: vtgate buffers only if it is told to, and never inside a transaction. Each of its steps may take up to "
                                + Words.span(Workflows.SWITCH_LIMIT) + ".");
    }

    /** Empty if the last one found all rows alike. */
    static Optional<String> vdiffWarning(Optional<VDiff> latest) {
        if (latest.isEmpty()) {
            return Optional.of("No VDiff has compared the rows.");
        }
        return latest.filter(vdiff -> !vdiff.clean())
                .map(vdiff -> vdiff.differs()
                        ? "The last VDiff found rows that differ."
                        : "The last VDiff has not finished.");
    }

    String completing(Leftovers kept) {
        String source = side(workflow.source());
        String fate;
        if (kept.data()) {
            fate = "The data in " + source + " stays, and grows stale.";
        } else if (workflow.kind() == Kind.RESHARD) {
            fate = cluster.managesServers()
                    ? "These shards are deleted with their servers and rows: " + source + "."
                    : "These shards are deleted with their tablet records: " + source
                            + ". Their servers and rows stay until you remove them.";
        } else {
            fate = dropped(workflow.source());
        }
        String rules = workflow.kind() == Kind.MOVE_TABLES && kept.routing()
                ? " The routing rules stay, so clients that use %s still reach the tables.".formatted(source)
                : "";
        return "The workflow is removed, and the traffic can no longer be reversed. " + fate + rules;
    }

    List<String> completeWarnings(Leftovers kept) {
        if (workflow.kind() != Kind.MOVE_TABLES) {
            return List.of();
        }
        return kept.routing()
                ? droppingByOldName(workflow.source(), workflow.target())
                : List.of("The routing rules are removed, so clients that still use %s no longer reach the tables."
                        .formatted(workflow.source().keyspace()));
    }

    List<String> cancelWarnings(Leftovers kept) {
        return workflow.movesWholeTables() && kept.routing()
                ? droppingByOldName(workflow.target(), workflow.source())
                : List.of();
    }

    /** vtgate applies routing rules to DDL too, so tidying up the obvious way destroys the live table. */
    private List<String> droppingByOldName(Workflow.Side left, Workflow.Side live) {
        return cluster.routesDdl()
                ? List.of(
                        "While the rules stay, a DROP or TRUNCATE of these tables in %s through vtgate hits the live ones in %s. Remove the rules before you tidy up."
                                .formatted(left.keyspace(), live.keyspace()))
                : List.of();
    }

    String cancelling(Leftovers kept) {
        String target = side(workflow.target());
        String fate;
        if (kept.data()) {
            fate = "The data in " + target + " stays, and grows stale.";
        } else if (workflow.kind() == Kind.RESHARD) {
            fate = cancelledShards(target);
        } else if (workflow.extent() == Workflow.Extent.ONE_TENANT) {
            fate = "The tenant's rows are deleted from these tables of %s: %s."
                    .formatted(target, Words.list(workflow.tables()));
        } else {
            fate = dropped(workflow.target());
        }
        String rules = !workflow.movesWholeTables()
                ? ""
                : kept.routing()
                        ? " The routing rules stay, and send every query to " + side(workflow.source()) + "."
                        : " So are their entries in its VSchema, and then their routing rules.";
        return "The workflow is removed. " + fate + rules;
    }

    private String cancelledShards(String shards) {
        if (cluster.managesServers()) {
            return "These shards are deleted with their servers and rows: " + shards + ".";
        }
        return cluster.surelyKeepsCancelledShards()
                ? "Every table on %s is dropped. The shards and their tablets stay.".formatted(shards)
                : "Vitess 22 and later drop every table on %s. Earlier releases may delete those shards with their tablet records instead."
                        .formatted(shards);
    }

    private String dropped(Workflow.Side side) {
        return "These tables are dropped from %s: %s.".formatted(side.keyspace(), Words.list(workflow.tables()));
    }

    /** Has each entry in full, so that the audit log keeps one that the user wrote. */
    static String retreat(TableMoves.Retreat retreat) {
        List<String> lines = new ArrayList<>();
        retreat.sequences().forEach(sequence -> lines.add("Drop the sequence " + sequence + ", made for this move"));
        retreat.entries()
                .forEach((table, entry) ->
                        lines.add(("Remove the entry " + table + " " + Words.oneLine(entry.toString())).strip()));
        return String.join("\n", lines);
    }
}
