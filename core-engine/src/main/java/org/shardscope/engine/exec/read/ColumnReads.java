package org.shardscope.engine.exec.read;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.shardscope.engine.columnar.ColumnSnapshot;
import org.shardscope.engine.columnar.ColumnStore;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.plan.context.Store;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.plan.operator.TableAccess;
import org.shardscope.engine.plan.read.ReadPlan;

/** The column store's part in one run of a plan: one snapshot, with the rows that come from the row store beside it. */
final class ColumnReads implements AutoCloseable {
    private static final Duration WAIT = Duration.ofSeconds(2);
    private static final Duration FORCED_WAIT = Duration.ofSeconds(60);

    private final ColumnSnapshot snapshot;
    private final Execution execution;

    /** Every query's rows are read whole when it is opened, so this may be closed once the plan is open. */
    ColumnReads(ReadPlan plan, Execution execution) {
        this.execution = execution;
        List<TableAccess> accesses = plan.root()
                .find(PlanOperator.ColumnQuery.class)
                .flatMap(query -> query.accesses().stream())
                .toList();
        Map<TableAccess, Cursor> fromRows = new LinkedHashMap<>();
        try {
            ShardSession session = execution.session();
            snapshot = session.columns()
                    .open(
                            accesses,
                            () -> accesses.forEach(access -> {
                                if (access.rows() instanceof PlanOperator rows) {
                                    fromRows.put(access, Materializer.whole(execution.open(rows)));
                                }
                            }),
                            new ColumnStore.Patience(
                                    plan.store() == Store.AUTO ? WAIT : FORCED_WAIT, session::checkCancelled));
            try {
                fromRows.forEach((access, rows) -> snapshot.load(access, ReadExecutor.stream(rows, List.of())));
            } catch (RuntimeException failure) {
                snapshot.close();
                throw failure;
            }
        } finally {
            Cursor.closeAll(List.copyOf(fromRows.values()));
        }
    }

    Duration waited() {
        return snapshot.waited();
    }

    /** No row leaves before the last is computed, so the row store can still take over if one fails. */
    Cursor open(PlanOperator.ColumnQuery query) {
        return snapshot.read(query, rows -> Materializer.whole(Cursor.over(rows)), execution::checkCancelled);
    }

    @Override
    public void close() {
        snapshot.close();
    }
}
