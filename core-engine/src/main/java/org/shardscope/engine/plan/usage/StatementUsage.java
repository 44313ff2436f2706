package org.shardscope.engine.plan.usage;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.plan.bind.Binder;
import org.shardscope.engine.plan.bind.BoundQuery;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.Join;

/** The rows that a statement reads or changes, as a bound query, and how it uses each table and column. */
public record StatementUsage(BoundQuery bound, List<TableUse> uses) {
    /** A column of a stored table, spelt as the schema spells it if that is known. */
    public record TableColumn(Table table, String name) {}

    /** A name that cannot be resolved is the {@link BoundQuery#problem}, or else is thrown. */
    public static StatementUsage of(Statement statement, PlanContext context) {
        BoundQuery bound = Binder.bind(rowsOf(statement), context);
        StatementUsage usage = new StatementUsage(bound, new ArrayList<>());
        for (Select select : Rewriter.find(bound.query(), Select.class)) {
            select.from().forEach(from -> usage.addUses(select, from, Expressions.conjuncts(select.where())));
        }
        return new StatementUsage(bound, List.copyOf(usage.uses));
    }

    private static Query rowsOf(Statement statement) {
        return switch (statement) {
            case Query query -> query;
            case Statement.Insert insert ->
                insert.source() instanceof Query.Values values
                        ? subqueriesOf(values.rows().stream().flatMap(List::stream), List.of())
                        : insert.source();
            case Statement.Update update ->
                with(
                        update.with(),
                        subqueriesOf(update.assignments().stream().map(set -> set.value()), update.tables()),
                        update.where());
            case Statement.Delete delete ->
                with(delete.with(), subqueriesOf(Stream.empty(), delete.from()), delete.where());
            default -> subqueriesOf(Stream.empty(), List.of());
        };
    }

    /** Of the values that a write stores, only subqueries read rows of their own. */
    private static Select subqueriesOf(Stream<Expression> values, List<TableExpression> from) {
        Stream<Expression> subqueries = values.flatMap(value -> Expressions.find(value, Expression.class).stream())
                .filter(part -> Expressions.subquery(part) != null);
        return Selects.of(Stream.concat(Stream.of(Literal.TRUE), subqueries).toList(), from);
    }

    private static Query with(Statement.Ctes ctes, Select select, @Nullable Expression where) {
        Select rows = select.withWhere(where);
        return ctes.list().isEmpty() ? rows : new Query.With(ctes.recursive(), ctes.list(), rows);
    }

    private void addUses(Select select, TableExpression from, List<Expression> conditions) {
        switch (from) {
            case TableExpression.Table table
            when bound.sources().get(table.visibleName()) instanceof Source.Stored stored ->
                uses.add(new TableUse(table.visibleName(), stored.table(), select, conditions));
            case TableExpression.TableList list -> list.tables().forEach(each -> addUses(select, each, conditions));
            case Join join -> {
                List<Expression> withOn = Stream.concat(conditions.stream(), Expressions.conjuncts(join.on()).stream())
                        .toList();
                addUses(select, join.left(), join.kind() == Join.Kind.LEFT ? conditions : withOn);
                addUses(select, join.right(), withOn);
            }
            default -> {}
        }
    }

    /** Every comparison of a column, anywhere in the statement, whether or not each row must meet it. */
    public List<ColumnComparison> comparisons() {
        return Rewriter.find(bound.query(), Expression.class).stream()
                .flatMap(ColumnComparison::madeBy)
                .toList();
    }

    /** The stored column that the expression is, seen through views and derived tables. */
    public Optional<TableColumn> storedColumn(Expression expression) {
        if (!(expression instanceof Column column)
                || column.table() == null
                || column.name().equals(BoundQuery.ALL_COLUMNS)) {
            return Optional.empty();
        }
        return switch (bound.sources().get(column.table())) {
            case Source.Stored stored ->
                Optional.of(new TableColumn(
                        stored.table(), stored.table().column(column.name()).name()));
            case Source.Nested nested when nested.itemOf(column) instanceof Expression item -> storedColumn(item);
            case null, default -> Optional.empty();
        };
    }
}
