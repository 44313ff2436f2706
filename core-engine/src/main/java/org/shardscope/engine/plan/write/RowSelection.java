package org.shardscope.engine.plan.write;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Assignment;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.OrderItem;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.Statement.Delete;
import org.shardscope.engine.sql.Statement.Update;
import org.shardscope.engine.sql.TableExpression;

/** What UPDATE and DELETE have in common: the rows that they choose. {@code select} has no select list yet. */
record RowSelection(Statement statement, Statement.Ctes with, Query.Select select, boolean ignore) {
    static RowSelection of(Statement statement) {
        return switch (statement) {
            case Update update ->
                new RowSelection(
                        update,
                        update.with(),
                        select(update.tables(), update.where())
                                .withOrderBy(update.orderBy())
                                .withLimit(update.limit()),
                        update.modifiers().ignore());
            case Delete delete ->
                new RowSelection(
                        delete,
                        delete.with(),
                        select(delete.from(), delete.where())
                                .withOrderBy(delete.orderBy())
                                .withLimit(delete.limit()),
                        delete.modifiers().ignore());
            default -> throw new IllegalArgumentException("neither UPDATE nor DELETE");
        };
    }

    private static Query.Select select(List<TableExpression> from, @Nullable Expression where) {
        return Query.Select.of(List.of(), from).withWhere(where);
    }

    WriteVerb verb() {
        return statement instanceof Update ? WriteVerb.UPDATE : WriteVerb.DELETE;
    }

    List<Assignment> assignments() {
        return statement instanceof Update update ? update.assignments() : List.of();
    }

    /** A SELECT that reads all that the write reads, to ask whether shards can run the write on their own. */
    Query.Select reads() {
        InputList subqueries = new InputList();
        subqueries.add(Expression.Literal.of(1));
        Stream.concat(
                        assignments().stream().map(Assignment::value),
                        select.orderBy().stream().map(OrderItem::expression))
                .forEach(value -> subqueries.hoist(value, InputList::isSubquery, UnaryOperator.identity()));
        return select.withItems(subqueries.items()).withOrderBy(List.of()).withLimit(null);
    }

    Query withCtes(Query.Select body) {
        return with.list().isEmpty() ? body : new Query.With(with.recursive(), with.list(), body);
    }
}
