package org.shardscope.app.advise.routing;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.shardscope.engine.catalog.ColumnVindex;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.plan.Plan;
import org.shardscope.engine.plan.PlanContext;
import org.shardscope.engine.plan.Planner;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.plan.read.ReadPlan;
import org.shardscope.engine.plan.route.Routing;
import org.shardscope.engine.plan.route.ShardKey;
import org.shardscope.engine.plan.write.FixedWrite;
import org.shardscope.engine.plan.write.InsertPlan;
import org.shardscope.engine.plan.write.KeyedWrite;
import org.shardscope.engine.plan.write.NextValuesPlan;
import org.shardscope.engine.plan.write.RoutedWrite;
import org.shardscope.engine.plan.write.WritePlan;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.value.SqlError;

/** Plans statements under one VSchema, and reads their reach from the plans. */
public final class Router {
    /** A row written to another shard's lookup table, in a transaction of its own. */
    private static final double LOOKUP_WRITE_COST = 1.5;

    private static final Route FREE = new Route(Reach.ONE_SHARD, 0, "");

    private static final Route ON_EVERY_COPY =
            new Route(Reach.SCATTER, 16, "Writes a reference table, which every shard has");

    private final PlanContext context;

    public Router(PlanContext context) {
        this.context = context;
    }

    public Route route(Statement statement, Usage usage) {
        try {
            List<Table> tables = usage.tables().stream()
                    .map(name -> context.catalog().findTable(null, name, context.keyspace()))
                    .toList();
            return switch (Planner.plan(statement, null, context)) {
                case Plan.Read(ReadPlan read) -> of(read, tables);
                case Plan.Write(WritePlan write) -> of(write, tables);
                case Plan.Report _, Plan.Observed _ -> Route.ONE_SHARD;
            };
        } catch (SqlError e) {
            return Route.refused(String.valueOf(e.getMessage()));
        }
    }

    private static Route of(ReadPlan read, List<Table> tables) {
        String refusal = read.vitessRefusal().get();
        return refusal == null ? of(read.root(), tables) : Route.refused("It has " + refusal);
    }

    private static Route of(PlanOperator operator, List<Table> tables) {
        if (operator instanceof PlanOperator.Route route) {
            return of(route.routing(), tables);
        }
        List<Route> parts =
                operator.children().stream().map(input -> of(input, tables)).toList();
        Route all = parts.stream().reduce(Route::and).orElse(Route.ONE_SHARD);
        if (parts.size() <= 1) {
            return all;
        }
        return operator instanceof PlanOperator.Concatenate
                ? all.and(new Route(Reach.SEVERAL_SHARDS, 0, "The parts of the UNION go to different shards"))
                : new Route(Reach.CROSS_SHARD_JOIN, all.cost() + 2, "Joins rows that lie apart: " + keysOf(tables));
    }

    private static Route of(Routing routing, List<Table> tables) {
        String vindex =
                routing.key() instanceof ShardKey key ? key.vindex().vindex().name() : "";
        Route route =
                switch (routing.variant()) {
                    case SCATTER -> Route.scatter("Gives no value for the sharding key: " + keysOf(tables));
                    case NONE, UNSHARDED, DBA, REFERENCE, EQUAL_UNIQUE -> Route.ONE_SHARD;
                    case EQUAL, PREFIX -> Route.several("The vindex " + vindex + " is not unique");
                    case IN, SUB_SHARD, BETWEEN -> Route.several("Gives several values for the vindex " + vindex);
                };
        return routing.lookup() == null
                ? route
                : route.and(new Route(Reach.LOOKUP, 1, "Reads the lookup " + vindex + " first"));
    }

    private static Route of(WritePlan write, List<Table> tables) {
        if (write.vitessRefusal() instanceof String refusal) {
            return Route.refused("It has " + refusal);
        }
        Route own =
                switch (write) {
                    case RoutedWrite routed -> of(routed.routing(), tables);
                    case FixedWrite fixed -> isOnEveryShard(fixed.table()) ? ON_EVERY_COPY : Route.ONE_SHARD;
                    case InsertPlan insert -> of(insert);
                    case KeyedWrite keyed ->
                        keyed.changes().stream()
                                .map(Router::upkeep)
                                .reduce(
                                        keyed.routing() instanceof Routing routing ? of(routing, tables) : FREE,
                                        Route::and);
                    case NextValuesPlan _ -> Route.ONE_SHARD;
                };
        return write.reads().stream().map(read -> of(read, tables)).reduce(own, Route::and);
    }

    /** What a change costs beyond finding its rows. */
    private static Route upkeep(KeyedWrite.Change change) {
        return isOnEveryShard(change.target().table())
                ? ON_EVERY_COPY
                : lookupWrites(change.changedLookups().size());
    }

    private static boolean isOnEveryShard(Table table) {
        return table.kind() == Table.Kind.REFERENCE && table.keyspace().sharded();
    }

    private static Route of(InsertPlan plan) {
        Table table = plan.target().table();
        if (table.kind() != Table.Kind.ORDINARY) {
            return plan.target().copied() ? ON_EVERY_COPY : Route.ONE_SHARD;
        }
        return placement(plan.statement(), table)
                .and(lookupWrites(table.ownedVindexes().size()));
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

    private static Route lookupWrites(int lookups) {
        return lookups == 0 ? FREE : new Route(Reach.LOOKUP, lookups * LOOKUP_WRITE_COST, "Also writes a lookup table");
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
