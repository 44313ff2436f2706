package org.shardscope.engine.plan.operator;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.plan.context.PlanDescription;
import org.shardscope.engine.plan.operator.PlanOperator.Route;
import org.shardscope.engine.plan.route.LookupQuery;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.value.SqlError;

/** Shows operators under Vitess's names and keys. */
public final class OperatorDescriber {
    private final Catalog catalog;
    private final BiConsumer<PlanOperator, PlanDescription> annotator;

    /** The annotator may add keys to each operator's node. */
    public OperatorDescriber(Catalog catalog, BiConsumer<PlanOperator, PlanDescription> annotator) {
        this.catalog = catalog;
        this.annotator = annotator;
    }

    public PlanDescription describe(PlanOperator operator) {
        PlanDescription node = own(operator);
        annotator.accept(operator, node);
        List<PlanOperator> children = operator.children();
        for (int i = 0; i < children.size(); i++) {
            node.input(describe(children.get(i)).named(inputName(operator, i)));
        }
        return operator instanceof Route route && route.routing().lookup() != null ? lookup(route, node) : node;
    }

    private static String inputName(PlanOperator operator, int input) {
        return switch (operator) {
            case PlanOperator.Compare _ -> input == 0 ? "gen4" : "v3";
            case PlanOperator.GrowingBatches _ -> input == 0 ? "" : "Otherwise";
            case PlanOperator.Pullout _ -> input == 0 ? "SubQuery" : "Outer";
            case PlanOperator.Gather gather -> gather.inputs().get(input).table();
            default -> "";
        };
    }

    private static PlanDescription own(PlanOperator operator) {
        return switch (operator) {
            case Route route -> {
                PlanDescription node = PlanDescription.of("Route")
                        .with("Query", route.sql())
                        .with("OrderBy", list(route.order(), ComparisonKey::describeOrder));
                yield route.routing().lookup() == null
                        ? route.routing().describe(node)
                        : node.variant("ByDestination").keyspace(route.routing().keyspace());
            }
            case PlanOperator.Limit limit ->
                PlanDescription.of("Limit")
                        .with("Count", Long.toString(limit.count()))
                        .with("Offset", limit.offset() == 0 ? "" : Long.toString(limit.offset()));
            case PlanOperator.Batch batch ->
                PlanDescription.of("Limit")
                        .variant("Batch")
                        .with("Count", ":" + batch.size())
                        .with("WholeTies", list(batch.ties(), ComparisonKey::describe));
            case PlanOperator.GrowingBatches batches ->
                PlanDescription.of("GrowingBatches")
                        .with("BatchVar", batches.size())
                        .with("FirstBatch", batches.growth().first())
                        .with("Wanted", batches.wanted());
            case PlanOperator.Sort sort ->
                PlanDescription.of("Sort")
                        .variant("Memory")
                        .with("OrderBy", list(sort.keys(), ComparisonKey::describeOrder));
            case PlanOperator.Distinct distinct ->
                PlanDescription.of("Distinct")
                        .with(
                                "Collations",
                                distinct.keys().stream()
                                        .map(ComparisonKey::describe)
                                        .toList());
            case PlanOperator.Filter filter -> PlanDescription.of("Filter").with("Predicate", filter.label());
            case PlanOperator.Project project ->
                PlanDescription.of(
                                project.columns().stream().allMatch(Scalar.Cell.class::isInstance)
                                        ? "SimpleProjection"
                                        : "Projection")
                        .with("Expressions", project.labels());
            case PlanOperator.Aggregate aggregate ->
                PlanDescription.of("Aggregate")
                        .variant(aggregate.groupBy().isEmpty() ? "Scalar" : "Ordered")
                        .with("Aggregates", list(aggregate.calls(), AggregateCall::describe))
                        .with("GroupBy", list(aggregate.groupBy(), ComparisonKey::describe));
            case PlanOperator.Join join -> join(join);
            case PlanOperator.ColumnQuery query ->
                PlanDescription.of("ColumnStore")
                        .variant(query.children().isEmpty() ? "Scan" : "Mixed")
                        .keyspace(query.accesses().getFirst().table().keyspace())
                        .with("ColumnCost", query.micros())
                        .with("RowCost", query.rowPlanMicros())
                        .with("Query", query.sql())
                        .with(
                                "Tables",
                                query.accesses().stream()
                                        .map(TableAccess::describe)
                                        .toList());
            case PlanOperator.Compare _ -> PlanDescription.of("Gen4CompareV3");
            case PlanOperator.Concatenate _ -> PlanDescription.of("Concatenate");
            case PlanOperator.Pullout pullout ->
                PlanDescription.of("UncorrelatedSubquery")
                        .variant(
                                switch (pullout.use()) {
                                    case VALUE -> "PulloutValue";
                                    case IN -> "PulloutIn";
                                    case EXISTS -> "PulloutExists";
                                })
                        .with(
                                "PulloutVars",
                                pullout.arguments().stream()
                                        .map(ValueList::name)
                                        .toList());
            case PlanOperator.Gather gather ->
                PlanDescription.of("Gather")
                        .keyspace(gather.keyspace())
                        .with("Query", Printer.display(gather.query()))
                        .with("Reason", gather.reason())
                        .with(
                                "Steps",
                                gather.inputs().stream()
                                        .map(GatherInput::steps)
                                        .filter(Objects::nonNull)
                                        .map(steps -> steps.argument().name() + ": " + Printer.display(steps.keys()))
                                        .toList());
        };
    }

    private static PlanDescription join(PlanOperator.Join join) {
        PlanOperator.Matching matching = join.matching();
        String hash = matching.leftKeys().isEmpty() ? "" : "Hash";
        PlanDescription node =
                switch (join.kind()) {
                    case INNER -> PlanDescription.of("Join").variant(hash + "Join");
                    case LEFT -> PlanDescription.of("Join").variant(hash + "LeftJoin");
                    case SEMI -> PlanDescription.of("SemiJoin");
                    case ANTI -> PlanDescription.of("SemiJoin").variant("Anti");
                };
        Map<String, Integer> passed = new TreeMap<>();
        matching.passed().forEach(values -> passed.put(values.name(), values.column()));
        return node.with("Predicate", matching.label())
                .with("JoinKeys", list(matching.leftKeys(), ComparisonKey::describe))
                .with("JoinVars", passed);
    }

    private PlanDescription lookup(Route route, PlanDescription byDestination) {
        PlanDescription node = route.routing().describe(PlanDescription.of("VindexLookup"));
        PlanDescription table = PlanDescription.of("Route");
        try {
            LookupQuery lookup = LookupQuery.of(route.routing(), catalog);
            lookup.routing().describe(table).with("Query", Printer.display(lookup.query()));
        } catch (SqlError missingTable) {
            table.with("Error", missingTable.getMessage());
        }
        return node.input(table).input(byDestination);
    }

    private static <T> String list(List<T> items, Function<T, String> describe) {
        return items.stream().map(describe).collect(Collectors.joining(", "));
    }
}
