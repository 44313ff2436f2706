package org.shardscope.app.advise.routing;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.plan.PlanContext;
import org.shardscope.engine.plan.bind.Binder;
import org.shardscope.engine.plan.bind.BoundQuery;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.sql.Assignment;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Node;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/**
 * The tables that a statement uses, seen through views, and the columns that could route it.
 *
 * @param filters those that it compares with values by {@code =} or {@code IN}
 */
public record Usage(Set<String> tables, Set<ColumnName> filters, Set<Join> joins) {
    /** Two columns that the statement takes to be equal. */
    public record Join(ColumnName left, ColumnName right) {}

    /** Throws a {@link SqlError} if the statement names a table or column that the schema lacks. */
    static Usage of(Statement statement, PlanContext context) {
        Usage usage = new Usage(new TreeSet<>(), new LinkedHashSet<>(), new LinkedHashSet<>());
        for (Query query : reads(statement)) {
            BoundQuery bound = Binder.bind(query, context);
            for (Source source : bound.sources().values()) {
                if (source instanceof Source.Stored stored) {
                    usage.tables.add(known(stored.table()));
                }
            }
            SqlError problem = bound.problem();
            if (problem != null && !usage.tables.isEmpty()) {
                throw problem;
            }
            Rewriter.walk(bound.query(), node -> usage.note(node, bound));
        }
        return usage;
    }

    private static String known(Table table) {
        if (table.schema() == null) {
            throw new SqlError(ErrorCode.NO_SUCH_TABLE, "The schema has no table '" + table.name() + "'");
        }
        return table.name();
    }

    /** Queries that name all that the statement does. */
    private static List<Query> reads(Statement statement) {
        return switch (statement) {
            case Query query -> List.of(query);
            case Statement.Insert insert ->
                List.of(
                        Selects.of(insert.columns().stream().map(Column::of).toList(), List.of(insert.table())),
                        insert.source() instanceof Query.Values
                                ? Selects.of(Rewriter.find(insert.source(), Expression.Subquery.class), List.of())
                                : insert.source());
            case Statement.Update update ->
                List.of(rows(
                        update.with(),
                        update.assignments().stream().map(Assignment::value).toList(),
                        update.tables(),
                        update.where()));
            case Statement.Delete delete -> List.of(rows(delete.with(), List.of(), delete.from(), delete.where()));
            default -> List.of();
        };
    }

    private static Query rows(
            Statement.Ctes with, List<Expression> values, List<TableExpression> from, @Nullable Expression where) {
        Query.Select select = Selects.of(values, from).withWhere(where);
        return with.list().isEmpty() ? select : new Query.With(with.recursive(), with.list(), select);
    }

    private void note(Node node, BoundQuery bound) {
        switch (node) {
            case Expression.Binary(Operator operator, Expression left, Expression right)
            when operator == Operator.EQUAL -> equal(left, right, bound);
            case Expression.InList in
            when !in.negated() -> equal(in.operand(), in.values().getFirst(), bound);
            case Expression.InQuery in
            when in.query() instanceof Query.Select select ->
                equal(in.operand(), Selects.expressions(select).getFirst(), bound);
            default -> {}
        }
    }

    private void equal(Expression left, Expression right, BoundQuery bound) {
        if (left instanceof Expression.Tuple(List<Expression> lefts)
                && right instanceof Expression.Tuple(List<Expression> rights)) {
            for (int i = 0; i < Math.min(lefts.size(), rights.size()); i++) {
                equal(lefts.get(i), rights.get(i), bound);
            }
            return;
        }
        Optional<ColumnName> first = stored(left, bound);
        Optional<ColumnName> second = stored(right, bound);
        if (first.isPresent() && second.isPresent()) {
            joins.add(new Join(first.get(), second.get()));
        } else {
            first.or(() -> second).ifPresent(filters::add);
        }
    }

    private static Optional<ColumnName> stored(Expression expression, BoundQuery bound) {
        if (!(expression instanceof Column column) || column.table() == null) {
            return Optional.empty();
        }
        return switch (bound.sources().get(column.table())) {
            case Source.Stored stored ->
                Optional.ofNullable(stored.table().findColumn(column.name()))
                        .map(known -> new ColumnName(stored.table().name(), known.name()));
            case Source.Nested nested
            when nested.reference().query() instanceof Query.Select select && nested.indexOf(column) >= 0 ->
                stored(Selects.expressions(select).get(nested.indexOf(column)), bound);
            case null, default -> Optional.empty();
        };
    }
}
