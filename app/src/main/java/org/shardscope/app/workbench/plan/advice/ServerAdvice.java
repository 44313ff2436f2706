package org.shardscope.app.workbench.plan.advice;

import java.util.List;
import java.util.Optional;
import org.shardscope.app.ui.Tone;
import org.shardscope.client.plan.PlanNode;

/** The costly steps that one server's own plan admits to. */
final class ServerAdvice {
    private ServerAdvice() {}

    static List<Advice> of(PlanNode plan) {
        List<Advice> advice =
                plan.walk().flatMap(node -> about(node).stream()).distinct().toList();
        return advice.isEmpty()
                ? List.of(new Advice(
                        Tone.SUCCESS, "Nothing stands out", "No table is read in full, and no rows are sorted."))
                : advice;
    }

    private static Optional<Advice> about(PlanNode node) {
        String table = node.property("table_name");
        if ((node.variant().equals("ALL") || node.variant().equals("table")) && !table.startsWith("<")) {
            String usable = node.property("possible_keys");
            return Optional.of(new Advice(
                    Tone.WARNING,
                    "Every row of " + table + " is read",
                    usable.isEmpty()
                            ? "No index fits the statement's conditions."
                            : "The server expects that to be cheaper than using " + usable + "."));
        }
        if (node.variant().equals("index") && !node.properties().containsKey("index_access_type")) {
            return Optional.of(new Advice(
                    Tone.NEUTRAL,
                    "An index of " + table + " is scanned from its start",
                    "No condition narrows " + node.property("key") + ", so only a LIMIT can end the scan early."));
        }
        if (node.operator().matches("Filesort|Sort\\b.*") || node.properties().containsKey("using_filesort")) {
            return Optional.of(new Advice(
                    Tone.NEUTRAL, "Rows are sorted", "No index that the server chose gives them in this order."));
        }
        return Optional.empty();
    }
}
