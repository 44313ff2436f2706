package org.shardscope.client.plan;

import java.util.Optional;
import java.util.Set;

/** Mends vtgate's trace of a streamed statement, which counts batches of rows as calls, and a route's rows twice. */
final class StreamedTrace {
    /** These run their inputs in a way that counts each row once. */
    private static final Set<String> COUNT_ONCE = Set.of("VindexLookup", "RecurseCTE");

    private StreamedTrace() {}

    static PlanNode corrected(PlanNode root) {
        return corrected(root, true, false);
    }

    private static PlanNode corrected(PlanNode node, boolean streams, boolean limited) {
        boolean twice = streams && Set.of("Route", "Send").contains(node.operator());
        // A merge reads ahead of a limit that stops it, so its two counts differ, and their sum tells neither.
        boolean unknown = twice && limited && !node.property("OrderBy").isEmpty();
        Optional<Actuals> actuals = node.actuals()
                .filter(_ -> !unknown)
                .map(counted ->
                        new Actuals(0, counted.rows() / (twice ? 2 : 1), counted.shardQueries(), counted.ownTime()));
        return new PlanNode(
                node.operator(),
                node.variant(),
                node.inputName(),
                node.target(),
                node.properties(),
                actuals,
                node.inputs().stream()
                        .map(input -> corrected(
                                input,
                                streams && !COUNT_ONCE.contains(node.operator()),
                                limited || node.operator().equals("Limit")))
                        .toList());
    }
}
