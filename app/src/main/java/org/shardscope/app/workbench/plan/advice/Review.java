package org.shardscope.app.workbench.plan.advice;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.shardscope.app.ui.Tone;
import org.shardscope.client.Capabilities;
import org.shardscope.client.plan.PlanNode;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.vitess.VitessAnalysis;
import org.shardscope.engine.plan.vitess.VitessFinding;
import org.shardscope.engine.plan.vitess.VitessVersion;
import org.shardscope.engine.sql.Statement;

/**
 * What can be said of a gateway's plan.
 *
 * @param plan the same plan, with the shards of each route where the VSchema tells them
 * @param advice the gravest first
 */
public record Review(PlanNode plan, List<Advice> advice) {
    public static Review of(PlanNode plan, Statement statement, PlanContext context, Capabilities capabilities) {
        Optional<PlannedTables> shape = PlannedTables.of(statement, context);
        return of(
                shape.map(known -> RouteShards.named(plan, known)).orElse(plan),
                shape.map(known -> new WhatIf(known, capabilities.hasVitessLimits())),
                VitessAnalysis.of(statement, null, context, VitessVersion.LATEST));
    }

    /** From the plan alone, which tells what scatters but not why. */
    public static Review withoutVSchema(PlanNode plan, String reason) {
        List<Advice> advice =
                new ArrayList<>(of(plan, Optional.empty(), List.of()).advice());
        if (advice.stream().anyMatch(Advice::warns)) {
            advice.add(new Advice(Tone.NEUTRAL, "Causes and remedies need the VSchema", reason));
        }
        return new Review(plan, List.copyOf(advice));
    }

    public static Review ofServerPlan(PlanNode plan, List<Advice> advice) {
        return new Review(
                        plan,
                        advice.isEmpty()
                                ? List.of(new Advice(
                                        Tone.SUCCESS,
                                        "Nothing stands out",
                                        "No table is read in full, and no rows are sorted."))
                                : List.of())
                .withServers(advice);
    }

    /** Among warnings, what the servers say comes first: an index costs less than a change of the VSchema. */
    public Review withServers(List<Advice> theirs) {
        return new Review(plan, gravestFirst(Stream.concat(theirs.stream(), advice.stream())));
    }

    private static List<Advice> gravestFirst(Stream<Advice> advice) {
        return advice.distinct()
                .sorted(Comparator.comparing(Advice::tone).reversed())
                .toList();
    }

    private static Review of(PlanNode plan, Optional<WhatIf> whatIf, List<VitessFinding> onVitess) {
        List<Advice> advice = new ArrayList<>();
        for (VitessFinding finding : onVitess) {
            advice.add(new Advice(
                    finding.refused() ? Tone.DANGER : Tone.WARNING,
                    finding.refused()
                            ? "Vitess would refuse this statement"
                            : "Vitess may answer otherwise than one server",
                    finding.cause(),
                    List.of(new Advice.Remedy(finding.remedy(), ""))));
        }
        plan.walk().forEach(node -> about(node, whatIf).ifPresent(advice::add));
        if (advice.stream().noneMatch(Advice::warns)
                && plan.walk().noneMatch(node -> node.operator().equals("ColumnStore"))) {
            advice.add(allWell(plan));
        }
        return new Review(plan, gravestFirst(advice.stream()));
    }

    private static Optional<Advice> about(PlanNode node, Optional<WhatIf> whatIf) {
        if (node.scatters() && !node.sql().isEmpty()) {
            return whatIf.flatMap(known -> new ScatterAdvice(known.shape(), known).of(node))
                    .or(() -> Optional.of(new Advice(Tone.WARNING, "A query goes to every shard", node.sql())));
        }
        return switch (node.operator()) {
            case "Join", "SemiJoin" ->
                node.inputs().size() < 2
                                || node.inputs().stream()
                                        .anyMatch(
                                                side -> side.routes().findAny().isEmpty())
                        ? Optional.empty()
                        : whatIf.flatMap(known -> new JoinAdvice(known.shape(), known).of(node))
                                .or(() -> Optional.of(new Advice(
                                        Tone.WARNING,
                                        "A join crosses shards",
                                        "The gateway matches the rows of its two sides itself.")));
            case "Gather" ->
                Optional.of(new Advice(
                        Tone.WARNING,
                        "Rows are copied to one server",
                        "The gateway loads them into temporary tables, where the rest of the statement runs. The cause: "
                                + node.property("Reason") + "."));
            case "ColumnStore" ->
                Optional.of(new Advice(
                        Tone.NEUTRAL,
                        "The column store answers",
                        "It reads the learners' copies of the tables, and spares the shards that work."));
            case "VindexLookup" ->
                Optional.of(new Advice(
                        Tone.NEUTRAL,
                        "The lookup vindex " + node.property("Vindex") + " finds the shards",
                        "The gateway first reads the lookup table, so this takes two round trips."));
            default -> Optional.empty();
        };
    }

    private static Advice allWell(PlanNode plan) {
        List<List<String>> shards = plan.routes()
                .map(route ->
                        route.target().flatMap(PlanNode.Target::namedShards).orElse(List.of()))
                .toList();
        boolean unplanned = plan.walk().anyMatch(node -> node.operator().equals("Send"));
        if (!unplanned && shards.size() == 1 && shards.getFirst().size() == 1) {
            return new Advice(
                    Tone.SUCCESS,
                    "It goes to one shard",
                    "Shard " + shards.getFirst().getFirst() + " has all the rows that it needs.");
        }
        return unplanned
                ? new Advice(
                        Tone.NEUTRAL, "It is sent as written", "The target chooses the shards, and no vindex is used.")
                : new Advice(
                        Tone.SUCCESS, "Nothing scatters", "Each query goes only to the shards that can hold its rows.");
    }
}
