package org.shardscope.engine.exec.read;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.exec.shard.ShardQuery;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.plan.operator.Scalar;
import org.shardscope.engine.plan.operator.TypedSql;
import org.shardscope.engine.plan.operator.ValueList;
import org.shardscope.engine.plan.read.ReadPlan;
import org.shardscope.engine.plan.route.Routing;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/** One run of a plan: opens its operators, and holds what they share. */
final class Execution {
    /** The statement needs its fallback plan: a subquery's result cannot stand as literals, or a value is in doubt. */
    static final class Unbindable extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Unbindable() {
            super(null, null, false, false);
        }
    }

    /** The bytes that a sort, join or DISTINCT may hold before it uses temporary files. */
    private static final String MEMORY_PROPERTY = "shardscope.operatorMemory";

    private final ShardSession session;
    private final Catalog catalog;
    private final @Nullable Trace trace;
    private final Arguments arguments = new Arguments();
    private final Evaluator evaluator;
    private final GrowingBatchReader batches = new GrowingBatchReader(this);
    private @Nullable ColumnReads columns;

    Execution(ShardSession session, Catalog catalog, @Nullable Trace trace) {
        this.session = session;
        this.catalog = catalog;
        this.trace = trace;
        this.evaluator = new Evaluator(arguments, session::noteDivisionByZero);
    }

    ShardSession session() {
        return session;
    }

    Arguments arguments() {
        return arguments;
    }

    Evaluator evaluator() {
        return evaluator;
    }

    static long memory() {
        return Long.getLong(MEMORY_PROPERTY, 32 << 20);
    }

    void checkCancelled() {
        session.checkCancelled();
    }

    /** Must come before any column query is opened. */
    ColumnReads readColumns(ReadPlan plan) {
        ColumnReads opened = new ColumnReads(plan, this);
        columns = opened;
        if (trace != null) {
            trace.waitedForLearners(opened.waited());
        }
        return opened;
    }

    Cursor open(PlanOperator operator) {

        return trace == null ? start(operator) : trace.counting(operator, () -> start(operator));
    }

    private Cursor start(PlanOperator operator) {
        return switch (operator) {
            case PlanOperator.Route route -> route(route);
            case PlanOperator.ColumnQuery query ->
                Objects.requireNonNull(columns).open(query);
            case PlanOperator.Limit limit -> RowSteps.limit(open(limit.input()), limit.offset(), limit.count());
            case PlanOperator.Batch batch -> batches.open(batch);
            case PlanOperator.GrowingBatches growing -> batches.grow(growing);
            case PlanOperator.Sort sort -> sort(sort);
            case PlanOperator.Distinct distinct ->
                RowSteps.distinct(open(distinct.input()), new UniqueRows(new RowOrder(distinct.keys()), memory()));
            case PlanOperator.Filter filter ->
                RowSteps.filter(open(filter.input()), row -> evaluator.holds(filter.predicate(), row));
            case PlanOperator.Project project ->
                RowSteps.map(open(project.input()), row -> project(project.columns(), row));
            case PlanOperator.Aggregate aggregate -> new AggregateCursor(aggregate, open(aggregate.input()), memory());
            case PlanOperator.Join join -> new JoinCursor(join, this);
            case PlanOperator.Concatenate concatenate -> ChainCursor.opening(concatenate.inputs(), this::open);
            case PlanOperator.Pullout pullout -> pullOut(pullout);
            case PlanOperator.Compare compare -> CrossCheck.open(compare, this);
            case PlanOperator.Gather gather -> GatherCursor.open(gather, this);
        };
    }

    private Cursor route(PlanOperator.Route route) {
        Routing routing = route.routing().bind(arguments::literals);
        List<ShardId> shards =
                ShardResolver.orAnyShard(ShardResolver.resolve(routing, catalog, session, route.locks()), routing);
        if (shards.size() > 1 && route.routing().isSingleShard()) {
            throw SqlError.general("A unique lookup vindex names several shards for one value: " + shards);
        }
        String sql = route.template() == null ? route.sql() : arguments.sql(route.template());
        List<ShardQuery> queries = new ArrayList<>(shards.size());
        for (ShardId shard : shards) {
            queries.add(new ShardQuery(shard, sql, route.locking()));
        }
        if (trace != null) {
            trace.sent(route, queries);
        }
        List<RowStream> streams = session.read(queries);
        if (streams.size() == 1) {
            return Cursor.over(streams.getFirst());
        }
        Cursor rows = route.order().isEmpty()
                ? ChainCursor.over(streams)
                : new MergeCursor(streams.stream().map(Cursor::over).toList(), new RowOrder(route.order()));
        return RowSteps.described(rows, streams.getFirst().columns());
    }

    private Cursor sort(PlanOperator.Sort sort) {
        Sorter sorter = new Sorter(new RowOrder(sort.keys()), memory(), sort.wanted());
        try (Cursor input = open(sort.input())) {
            for (Row row = input.next(); row != null; row = input.next()) {
                checkCancelled();
                sorter.add(row);
            }
            return sorter;
        } catch (RuntimeException failure) {
            sorter.close();
            throw failure;
        }
    }

    private Row project(List<Scalar> columns, Row row) {
        List<byte @Nullable []> cells = new ArrayList<>(columns.size());
        for (Scalar column : columns) {
            cells.add(evaluator.value(column, row));
        }
        return Row.of(cells);
    }

    private Cursor pullOut(PlanOperator.Pullout pullout) {
        ValueList first = pullout.arguments().getFirst();
        try (Cursor rows = open(pullout.subquery())) {
            switch (pullout.use()) {
                case EXISTS -> arguments.setValue(first, new byte[] {(byte) (rows.next() != null ? '1' : '0')});
                case VALUE -> bindRow(pullout.arguments(), rows);
                case IN -> bindList(first, rows);
            }
        }
        Cursor outer = open(pullout.outer());
        // A shard that is given a literal may report a narrower type than the subquery has.
        return pullout.use() == PlanOperator.Pullout.Use.VALUE ? RowSteps.described(outer, List.of()) : outer;
    }

    /** A second row is an error only if the outer query comes to need the value, which a server can tell. */
    private void bindRow(List<ValueList> targets, Cursor rows) {
        Row row = rows.next();
        if (rows.next() != null) {
            throw new Unbindable();
        }
        for (ValueList target : targets) {
            byte[] value = row == null ? null : row.bytes(target.column());
            if (value != null && TypedSql.isSuspect(target.type(), value)) {
                throw new Unbindable();
            }
            arguments.setValue(target, value);
        }
    }

    private void bindList(ValueList target, Cursor rows) {
        ValueCollector values = new ValueCollector(target, true);
        for (Row row = rows.next(); row != null; row = rows.next()) {
            values.add(row);
            if (values.gaveUp()) {
                throw new Unbindable();
            }
        }
        values.bindIn(arguments);
    }
}
