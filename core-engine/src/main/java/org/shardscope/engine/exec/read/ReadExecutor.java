package org.shardscope.engine.exec.read;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.plan.context.Store;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.plan.read.ReadPlan;
import org.shardscope.engine.plan.route.LookupQuery;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/** Runs a read plan. */
public final class ReadExecutor {

    private ReadExecutor() {}

    public static RowStream execute(ReadPlan plan, ShardSession session) {
        return execute(plan, session, null);
    }

    public static RowStream execute(ReadPlan plan, ShardSession session, @Nullable Trace trace) {
        PlanOperator root = plan.root();
        if (!(root instanceof PlanOperator.Route route && route.routing().isSingleShard())) {
            session.coordinate(reach(root, plan.catalog()));
        } else if (route.routing().lookup() != null) {
            Set<ShardId> shards = reach(root, plan.catalog());
            if (plan.work() == ReadPlan.Work.PLAIN
                    && !route.locks()
                    && LookupQuery.of(route.routing(), plan.catalog()).routing().isSingleShard()) {
                session.coordinateLookup(shards);
            } else {
                session.coordinate(shards);
            }
        }
        Cursor rows;
        try {
            Execution execution = new Execution(session, plan.catalog(), trace);
            if (plan.store() == Store.ROW) {
                rows = open(root, execution, trace);
            } else {
                try (ColumnReads _ = execution.readColumns(plan)) {
                    rows = open(root, execution, trace);
                }
            }
        } catch (Execution.Unbindable _) {
            rows = open(
                    plan.fallback().apply(session.describer()), new Execution(session, plan.catalog(), trace), trace);
        }
        return stream(rows, columns(plan.columns(), rows.columns()));
    }

    private static Cursor open(PlanOperator root, Execution execution, @Nullable Trace trace) {
        if (trace != null) {
            trace.started(root);
        }
        Cursor rows = execution.open(root);
        // No row may leave while the fallback can still take over.
        return fallsBackLate(root) ? Materializer.whole(rows) : rows;
    }

    private static boolean fallsBackLate(PlanOperator root) {
        return !(root instanceof PlanOperator.Route)
                && root.find(PlanOperator.Aggregate.class).anyMatch(PlanOperator.Aggregate::mayNeedFallback);
    }

    /** A plan's fallback reads the same tables, but may not route them as narrowly. */
    private static Set<ShardId> reach(PlanOperator root, Catalog catalog) {
        Set<ShardId> shards = new LinkedHashSet<>();
        if (root.find(PlanOperator.Pullout.class).findAny().isPresent() || fallsBackLate(root)) {
            catalog.keyspaces().forEach(keyspace -> shards.addAll(keyspace.shards()));
        }
        root.find(PlanOperator.Route.class)
                .forEach(route -> shards.addAll(ShardResolver.reach(route.routing(), catalog)));
        return shards;
    }

    /** The plan has the names that the client expects, and a server that ran the last step has the truest types. */
    private static List<ColumnDefinition> columns(
            @Nullable List<ColumnDefinition> planned, List<ColumnDefinition> sent) {
        if (planned == null) {
            return sent;
        }
        List<ColumnDefinition> columns = new ArrayList<>(planned);
        for (int i = 0; i < Math.min(sent.size(), planned.size()); i++) {
            ColumnDefinition column = planned.get(i);
            columns.set(
                    i,
                    new ColumnDefinition(
                            column.schema(),
                            column.table(),
                            column.originalTable(),
                            column.name(),
                            column.originalName(),
                            sent.get(i).type()));
        }
        return columns;
    }

    static RowStream stream(Cursor rows, List<ColumnDefinition> columns) {
        return new RowStream() {
            @Override
            public List<ColumnDefinition> columns() {
                return columns;
            }

            @Override
            public @Nullable Row next() {
                return rows.next();
            }

            @Override
            public void close() {
                rows.close();
            }
        };
    }
}
