package org.shardscope.engine.exec.read;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.exec.shard.ShardQuery;
import org.shardscope.engine.plan.context.PlanDescription;
import org.shardscope.engine.plan.operator.OperatorDescriber;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.wire.Row;

/** What each operator of a plan did in one run, for VEXPLAIN TRACE and ALL. */
public final class Trace {
    private static final class Call {
        long rows;
        long nanos;
    }

    private final IdentityHashMap<PlanOperator, List<Call>> calls = new IdentityHashMap<>();
    private final IdentityHashMap<PlanOperator, List<ShardQuery>> queries = new IdentityHashMap<>();
    private @Nullable PlanOperator root;
    private Duration learnerWait = Duration.ZERO;

    void started(PlanOperator operator) {
        root = operator;
    }

    Cursor counting(PlanOperator operator, Supplier<Cursor> start) {
        Call call = new Call();
        calls.computeIfAbsent(operator, _ -> new ArrayList<>()).add(call);
        long opening = System.nanoTime();
        Cursor rows = start.get();
        call.nanos += System.nanoTime() - opening;
        return new Cursor() {
            @Override
            public @Nullable Row next() {
                long before = System.nanoTime();
                Row row = rows.next();
                call.nanos += System.nanoTime() - before;
                call.rows += row == null ? 0 : 1;
                return row;
            }

            @Override
            public List<ColumnDefinition> columns() {
                return rows.columns();
            }

            @Override
            public void close() {
                rows.close();
            }
        };
    }

    void waitedForLearners(Duration time) {
        learnerWait = time;
    }

    void sent(PlanOperator route, List<ShardQuery> sent) {
        queries.computeIfAbsent(route, _ -> new ArrayList<>()).addAll(sent);
    }

    /** The plan that ran, with each operator's calls, rows, shards, and time including its inputs'. */
    public PlanDescription withCounts(Catalog catalog) {
        return describe(catalog, (operator, node) -> {
            List<Call> made = calls.getOrDefault(operator, List.of());
            long[] rows = made.stream().mapToLong(call -> call.rows).sorted().toArray();
            if (operator instanceof PlanOperator.ColumnQuery) {
                node.with("WaitNs", learnerWait.toNanos());
            }
            if (rows.length > 0) {
                node.with("NoOfCalls", rows.length)
                        .with(
                                "AvgNumberOfRows",
                                plain(Arrays.stream(rows).average().orElseThrow()))
                        .with("MedianNumberOfRows", plain((rows[(rows.length - 1) / 2] + rows[rows.length / 2]) / 2.0))
                        .with(
                                "ShardsQueried",
                                queries.getOrDefault(operator, List.of()).size())
                        .with(
                                "TimeNs",
                                made.stream().mapToLong(call -> call.nanos).sum());
            }
        });
    }

    /** The plan that ran, with what {@code explain} says of the first query of each route. */
    public PlanDescription withServerPlans(Catalog catalog, Function<ShardQuery, Object> explain) {
        return describe(catalog, (operator, node) -> {
            List<ShardQuery> sent = queries.get(operator);
            if (sent != null) {
                node.with("mysql_explain_json", explain.apply(sent.getFirst()));
            }
        });
    }

    private PlanDescription describe(Catalog catalog, BiConsumer<PlanOperator, PlanDescription> annotator) {
        return new OperatorDescriber(catalog, annotator).describe(Objects.requireNonNull(root));
    }

    private static BigDecimal plain(double value) {
        return new BigDecimal(BigDecimal.valueOf(value).stripTrailingZeros().toPlainString());
    }
}
