package org.shardscope.app.advise.routing;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.plan.Plan;
import org.shardscope.engine.plan.Planner;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.plan.read.ReadPlan;
import org.shardscope.engine.plan.route.Routing;
import org.shardscope.engine.plan.route.ShardKey;
import org.shardscope.engine.plan.vitess.VitessAnalysis;
import org.shardscope.engine.plan.vitess.VitessFinding;
import org.shardscope.engine.plan.vitess.VitessVersion;
import org.shardscope.engine.plan.write.FixedWrite;
import org.shardscope.engine.plan.write.InsertPlan;
import org.shardscope.engine.plan.write.KeyedWrite;
import org.shardscope.engine.plan.write.NextValuesPlan;
import org.shardscope.engine.plan.write.RoutedWrite;
import org.shardscope.engine.plan.write.WritePlan;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.value.SqlError;

/** Plans statements under one VSchema, and reads their reach from the plans. */
public final class Router {
    /** A row written to another shard's lookup table, in a transaction of its own. */
    private static final double LOOKUP_WRITE_COST = 1.5;

    private static final RouteCost FREE = new RouteCost(Reach.ONE_SHARD, 0, "");

    private static final RouteCost ON_EVERY_COPY =
            new RouteCost(Reach.SCATTER, 16, "Writes a reference table, which every shard has");

    private final PlanContext context;

    public Router(PlanContext context) {
        this.context = context;
    }

    public RouteCost route(Statement statement, KeyCandidates usage) {
        try {
            List<Table> tables = usage.tables().stream()
                    .map(name -> context.catalog().findTable(null, name, context.keyspace()))
                    .toList();
            Plan plan = Planner.plan(statement, null, context);
            for (VitessFinding finding : VitessAnalysis.of(statement, null, context, VitessVersion.LATEST)) {
                if (finding.refused()) {
                    return RouteCost.refused(finding.cause());
                }
            }
            return switch (plan) {
                case Plan.Read(ReadPlan read) -> of(read, tables);
                case Plan.Write(WritePlan write) -> of(write, tables);
                case Plan.Report _, Plan.Observed _ -> RouteCost.ONE_SHARD;
            };
        } catch (SqlError e) {
            return RouteCost.refused(String.valueOf(e.getMessage()));
        }
    }

    private static RouteCost of(ReadPlan read, List<Table> tables) {
        return of(read.root(), tables);
    }

    private static RouteCost of(PlanOperator operator, List<Table> tables) {
        if (operator instanceof PlanOperator.Route route) {
            return of(route.routing(), tables);
        }
        List<RouteCost> parts =
                operator.children().stream().map(input -> of(input, tables)).toList();
        RouteCost all = parts.stream().reduce(RouteCost::and).orElse(RouteCost.ONE_SHARD);
        if (parts.size() <= 1) {
            return all;
        }
        return operator instanceof PlanOperator.Concatenate
                ? all.and(new RouteCost(Reach.SEVERAL_SHARDS, 0, "The parts of the UNION go to different shards"))
                : new RouteCost(Reach.CROSS_SHARD_JOIN, all.cost() + 2, "Joins rows that lie apart: " + keysOf(tables));
    }

    private static RouteCost of(Routing routing, List<Table> tables) {
        String vindex =
                routing.key() instanceof ShardKey key ? key.vindex().vindex().name() : "";
        RouteCost route =
                switch (routing.variant()) {
                    case SCATTER -> RouteCost.scatter("Gives no value for the sharding key: " + keysOf(tables));
                    case NONE, UNSHARDED, DBA, REFERENCE, EQUAL_UNIQUE -> RouteCost.ONE_SHARD;
                    case EQUAL, PREFIX -> RouteCost.several("The vindex " + vindex + " is not unique");
                    case IN, SUB_SHARD, BETWEEN -> RouteCost.several("Gives several values for the vindex " + vindex);
                };
        return routing.lookup() == null
                ? route
                : route.and(new RouteCost(Reach.LOOKUP, 1, "Reads the lookup " + vindex + " first"));
    }

    private static RouteCost of(WritePlan write, List<Table> tables) {
        RouteCost own =
                switch (write) {
                    case RoutedWrite routed -> of(routed.routing(), tables);
                    case FixedWrite fixed -> isOnEveryShard(fixed.table()) ? ON_EVERY_COPY : RouteCost.ONE_SHARD;
                    case InsertPlan insert -> of(insert);
                    case KeyedWrite keyed ->
                        keyed.changes().stream()
                                .map(Router::upkeep)
                                .reduce(
                                        keyed.routing() instanceof Routing routing ? of(routing, tables) : FREE,
                                        RouteCost::and);
                    case NextValuesPlan _ -> RouteCost.ONE_SHARD;
                };
        return write.reads().stream().map(read -> of(read, tables)).reduce(own, RouteCost::and);
    }

    /** What a change costs beyond finding its rows. */
    private static RouteCost upkeep(KeyedWrite.Change change) {
        return isOnEveryShard(change.target().table())
                ? ON_EVERY_COPY
                : lookupWrites(change.changedLookups().size());
    }

    private static boolean isOnEveryShard(Table table) {
        return table.kind() == Table.Kind.REFERENCE && table.keyspace().sharded();
    }

    private static RouteCost of(InsertPlan plan) {
        Table table = plan.target().table();
        if (table.kind() != Table.Kind.ORDINARY) {
            return plan.target().copied() ? ON_EVERY_COPY : RouteCost.ONE_SHARD;
        }
        return placement(plan.statement(), table)
                .and(lookupWrites(table.ownedVindexes().size()));
    }

    private static RouteCost placement(Statement.Insert insert, Table table) {
        List<Integer> positions = new ArrayList<>();
        boolean generated = false;
        for (String column : table.primaryVindex().columns()) {
            int position = InsertPlan.positionOf(column, insert);
            boolean counts = table.autoIncrement() != null
                    && Objects.requireNonNull(table.autoIncrement()).column().equalsIgnoreCase(column);
            if (position >= 0) {
                positions.add(position);
            } else if (!counts) {
                return RouteCost.refused("Gives no value for the sharding key " + table.name() + "." + column);
            }
            generated |= counts && (position < 0 || asksForId(insert.source(), position));
        }
        if (!(insert.source() instanceof Query.Values values)) {
            return RouteCost.several("The rows of INSERT ... SELECT may belong anywhere");
        }
        long keys = generated
                ? values.rows().size()
                : values.rows().stream()
                        .map(row -> positions.stream().map(row::get).toList())
                        .distinct()
                        .count();
        return keys > 1 ? RouteCost.several("Its rows differ in " + keysOf(List.of(table))) : RouteCost.ONE_SHARD;
    }

    private static boolean asksForId(Query source, int position) {
        return source instanceof Query.Values values
                && InsertPlan.asksForId(values.rows().getFirst().get(position));
    }

    private static RouteCost lookupWrites(int lookups) {
        return lookups == 0
                ? FREE
                : new RouteCost(Reach.LOOKUP, lookups * LOOKUP_WRITE_COST, "Also writes a lookup table");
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
