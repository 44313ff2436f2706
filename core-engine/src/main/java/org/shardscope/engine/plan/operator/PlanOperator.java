package org.shardscope.engine.plan.operator;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.plan.context.ColumnEncoding;
import org.shardscope.engine.plan.route.JoinGraph.JoinKind;
import org.shardscope.engine.plan.route.Routing;
import org.shardscope.engine.sql.Locking;
import org.shardscope.engine.sql.Query;

/** A step of a read plan. Columns are numbered from 0. */
public sealed interface PlanOperator {
    /**
     * Sends a query to shards, and merges their rows by {@code order} if there is one.
     *
     * @param template the query, where it has arguments to bind first
     */
    record Route(Routing routing, String sql, @Nullable Query template, List<ComparisonKey> order, Locking locking)
            implements PlanOperator {
        public boolean locks() {
            return locking != Locking.NONE;
        }
    }

    record Limit(PlanOperator input, long offset, long count) implements PlanOperator {
        public Limit {
            if (offset < 0 || count < 0) {
                throw new IllegalArgumentException("negative limit: %d, %d".formatted(offset, count));
            }
        }
    }

    /** Only the first {@code wanted} rows are sure to come out. */
    record Sort(PlanOperator input, List<ComparisonKey> keys, long wanted) implements PlanOperator {}

    record Distinct(PlanOperator input, List<ComparisonKey> keys) implements PlanOperator {}

    record Filter(PlanOperator input, Scalar predicate, String label) implements PlanOperator {}

    record Project(PlanOperator input, List<Scalar> columns, List<String> labels) implements PlanOperator {}

    /**
     * Groups rows that come sorted by {@code groupBy}. A result row is a group's first row, then each call's value.
     * With no keys there is one group, even of no rows.
     *
     * @param rowCount the column that says how many rows a shard's row stands for, or -1. The row of an empty shard
     *     holds only NULL, so it cannot be a group's first
     */
    record Aggregate(
            PlanOperator input, int inputWidth, List<ComparisonKey> groupBy, List<AggregateCall> calls, int rowCount)
            implements PlanOperator {
        public boolean mayNeedFallback() {
            return calls.stream().anyMatch(call -> call.function().isSpread());
        }
    }

    /**
     * Hashes as many left rows as fit in memory, runs the right side for just their keys, and repeats. A result row
     * is the left row followed by the right one; for a semi or anti join, the left row alone.
     */
    record Join(JoinKind kind, PlanOperator left, PlanOperator right, int rightWidth, Matching matching)
            implements PlanOperator {}

    /**
     * When a left and a right row belong together.
     *
     * @param residual a test of the two rows side by side
     * @param passed the left columns whose values narrow the right side
     */
    record Matching(
            List<ComparisonKey> leftKeys,
            List<ComparisonKey> rightKeys,
            @Nullable Scalar residual,
            List<ValueList> passed,
            String label) {}

    /**
     * The first rows of a route whose LIMIT is the argument {@code size}.
     *
     * @param ties if any, rows that agree in these keys are given all together or not at all
     */
    record Batch(PlanOperator input, String size, List<ComparisonKey> ties, Growth growth) implements PlanOperator {}

    /** The size of a first batch, and the largest that is worth a try. */
    record Growth(long first, long most) {}

    /**
     * Runs its input over ever larger batches, until it gives {@code wanted} rows or the batch left no row out. Each
     * run starts afresh, since a server need not break ties alike under two limits.
     *
     * @param otherwise takes over past the largest batch
     */
    record GrowingBatches(
            PlanOperator input,
            String size,
            Growth growth,
            long wanted,
            @Nullable PlanOperator otherwise) implements PlanOperator {}

    record Concatenate(List<PlanOperator> inputs) implements PlanOperator {}

    /** Runs a subquery once, and binds its result to arguments of the outer query, one for each column. */
    record Pullout(Use use, PlanOperator subquery, List<ValueList> arguments, PlanOperator outer)
            implements PlanOperator {
        public enum Use {
            VALUE,
            IN,
            EXISTS
        }
    }

    /** Loads the inputs into temporary tables on a server of the keyspace, which then runs {@code query}. */
    record Gather(Keyspace keyspace, List<GatherInput> inputs, Query query, String reason) implements PlanOperator {}

    /**
     * SQL for the column store.
     *
     * @param rowPlanMicros the estimated cost of answering from the row store alone
     */
    record ColumnQuery(String sql, List<ColumnEncoding> outputs, List<TableAccess> accesses, long rowPlanMicros)
            implements PlanOperator {
        /** Taking the read index, and planning the SQL. */
        private static final long START_MICROS = 3_000;

        public long micros() {
            return START_MICROS
                    + accesses.stream()
                            .mapToLong(access -> access.rows() == null ? access.columnMicros() : access.rowMicros())
                            .sum();
        }
    }

    /** Gives the first plan's rows if the second gives the same, in the same order if {@code ordered}; else fails. */
    record Compare(PlanOperator first, PlanOperator second, int width, boolean ordered, String sql)
            implements PlanOperator {}

    default List<PlanOperator> children() {
        return switch (this) {
            case Route _ -> List.of();
            case ColumnQuery query ->
                query.accesses().stream()
                        .map(TableAccess::rows)
                        .filter(Objects::nonNull)
                        .toList();
            case Limit limit -> List.of(limit.input());
            case Sort sort -> List.of(sort.input());
            case Distinct distinct -> List.of(distinct.input());
            case Filter filter -> List.of(filter.input());
            case Project project -> List.of(project.input());
            case Aggregate aggregate -> List.of(aggregate.input());
            case Join join -> List.of(join.left(), join.right());
            case Batch batch -> List.of(batch.input());
            case GrowingBatches batches ->
                batches.otherwise() instanceof PlanOperator otherwise
                        ? List.of(batches.input(), otherwise)
                        : List.of(batches.input());
            case Concatenate concatenate -> concatenate.inputs();
            case Compare compare -> List.of(compare.first(), compare.second());
            case Pullout pullout -> List.of(pullout.subquery(), pullout.outer());
            case Gather gather ->
                gather.inputs().stream().map(GatherInput::rows).toList();
        };
    }

    /** This operator and all below it that are of the type. */
    default <T extends PlanOperator> Stream<T> find(Class<T> type) {
        Stream<T> below = children().stream().flatMap(child -> child.find(type));
        return type.isInstance(this) ? Stream.concat(Stream.of(type.cast(this)), below) : below;
    }
}
