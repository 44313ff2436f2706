package org.shardscope.app.advise.routing;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.engine.catalog.ColumnVindex;
import org.shardscope.engine.catalog.LookupVindex;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.plan.Plan;
import org.shardscope.engine.plan.PlanContext;
import org.shardscope.engine.plan.PlanNode;
import org.shardscope.engine.plan.Planner;
import org.shardscope.engine.plan.write.InsertPlan;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.value.SqlError;

/** Plans statements under one VSchema, and reads their reach from the plans. */
public final class Router {
    /** A row written to another shard's lookup table, in a transaction of its own. */
    private static final double LOOKUP_WRITE_COST = 1.5;

    private static final Route ON_EVERY_COPY =
            new Route(Reach.SCATTER, 16, "Writes a reference table, which every shard has");

    private final PlanContext context;

    public Router(PlanContext context) {
        this.context = context;
    }

    public Route route(Statement statement, Usage usage) {
        try {
            Plan plan = Planner.plan(statement, null, context);
            PlanNode tree = plan.describe();
            Optional<Object> refusal = walk(tree)
                    .flatMap(node -> Stream.ofNullable(node.get("VitessWouldRefuse")))
                    .findFirst();
            if (refusal.isPresent()) {
                return Route.refused(refusal.get().toString().replaceFirst("^Vitess refuses (.*)\\.$", "It has $1"));
            }
            List<Table> tables = usage.tables().stream()
                    .map(name -> context.catalog().findTable(null, name, context.keyspace()))
                    .toList();
            return plan instanceof Plan.Write(InsertPlan insert) ? ofInsert(insert, tree, tables) : of(tree, tables);
        } catch (SqlError e) {
            return Route.refused(String.valueOf(e.getMessage()));
        }
    }

    private static Stream<PlanNode> walk(PlanNode node) {
        return Stream.concat(Stream.of(node), node.inputs().stream().flatMap(Router::walk));
    }

    private Route of(PlanNode node, List<Table> tables) {
        String operator = String.valueOf(node.get("OperatorType"));
        if (operator.equals("DMLWithInput")) {
            List<PlanNode> steps = node.inputs();
            Route route = of(steps.getFirst(), tables);
            for (PlanNode write : steps.subList(1, steps.size())) {
                route = "Reference".equals(write.get("Variant"))
                        ? route.and(ON_EVERY_COPY)
                        : withLookupWrites(route, changedLookups(write));
            }
            return route;
        }
        if (node.inputs().isEmpty() || operator.equals("VindexLookup")) {
            return withLookupWrites(ofLeaf(node, tables), changedLookups(node));
        }
        List<Route> parts =
                node.inputs().stream().map(input -> of(input, tables)).toList();
        Route all = parts.stream().reduce(Route::and).orElseThrow();
        if (parts.size() == 1) {
            return all;
        }
        return operator.equals("Concatenate")
                ? all.and(new Route(Reach.SEVERAL_SHARDS, 0, "The parts of the UNION go to different shards"))
                : new Route(Reach.CROSS_SHARD_JOIN, all.cost() + 2, "Joins rows that lie apart: " + keysOf(tables));
    }

    private Route ofLeaf(PlanNode node, List<Table> tables) {
        String variant = String.valueOf(node.get("Variant"));
        Object vindex = node.get("Vindex");
        Route route =
                switch (variant) {
                    case "Scatter" -> Route.scatter("Gives no value for the sharding key: " + keysOf(tables));
                    case "Reference" -> "Route".equals(node.get("OperatorType")) ? Route.ONE_SHARD : ON_EVERY_COPY;
                    case "None", "Unsharded", "DBA", "EqualUnique", "Sharded" -> Route.ONE_SHARD;
                    case "Equal" -> Route.several("The vindex " + vindex + " is not unique");
                    default -> Route.several("Gives several values for the vindex " + vindex);
                };
        boolean looksUp = tables.stream()
                .flatMap(table -> table.vindexes().stream())
                .anyMatch(used -> used.vindex() instanceof LookupVindex lookup
                        && lookup.name().equals(vindex));
        return looksUp ? route.and(new Route(Reach.LOOKUP, 1, "Reads the lookup " + vindex + " first")) : route;
    }

    private Route ofInsert(InsertPlan plan, PlanNode tree, List<Table> tables) {
        Table table = plan.target().table();
        Route route;
        if (plan.target().copied()) {
            route = ON_EVERY_COPY;
        } else if (table.kind() != Table.Kind.ORDINARY) {
            route = Route.ONE_SHARD;
        } else {
            route = withLookupWrites(
                    placement(plan.statement(), table), table.ownedVindexes().size());
        }
        for (PlanNode input : tree.inputs()) {
            route = route.and(of(input, tables));
        }
        return route;
    }

    private static Route placement(Statement.Insert insert, Table table) {
        List<Integer> positions = new ArrayList<>();
        boolean generated = false;
        for (String column : table.primaryVindex().columns()) {
            int position = InsertPlan.positionOf(column, insert);
            boolean counts = table.autoIncrement() != null
                    && Objects.requireNonNull(table.autoIncrement()).column().equalsIgnoreCase(column);
            if (position >= 0) {
                positions.add(position);
            } else if (!counts) {
                return Route.refused("Gives no value for the sharding key " + table.name() + "." + column);
            }
            generated |= counts && (position < 0 || asksForId(insert.source(), position));
        }
        if (!(insert.source() instanceof Query.Values values)) {
            return Route.several("The rows of INSERT ... SELECT may belong anywhere");
        }
        long keys = generated
                ? values.rows().size()
                : values.rows().stream()
                        .map(row -> positions.stream().map(row::get).toList())
                        .distinct()
                        .count();
        return keys > 1 ? Route.several("Its rows differ in " + keysOf(List.of(table))) : Route.ONE_SHARD;
    }

    private static boolean asksForId(Query source, int position) {
        return source instanceof Query.Values values
                && (values.rows().getFirst().get(position) instanceof Expression.Default
                        || (values.rows().getFirst().get(position) instanceof Expression.Literal literal
                                && (literal.kind() == Expression.Literal.Kind.NULL
                                        || literal.value().equals("0"))));
    }

    private static int changedLookups(PlanNode node) {
        return node.get("ChangedVindexValues") instanceof List<?> lookups ? lookups.size() : 0;
    }

    private static Route withLookupWrites(Route route, int lookups) {
        return lookups == 0
                ? route
                : route.and(new Route(Reach.LOOKUP, lookups * LOOKUP_WRITE_COST, "Also writes a lookup table"));
    }

    private static String keysOf(List<Table> tables) {
        return tables.stream()
                .filter(table -> table.kind() == Table.Kind.ORDINARY)
                .map(table -> {
                    ColumnVindex key = table.primaryVindex();
                    return table.name() + "." + String.join("+", key.columns());
                })
                .collect(Collectors.joining(", "));
    }
}
