package org.shardscope.engine.plan.read.rule;

import java.util.ArrayList;
import java.util.List;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.plan.read.attempt.Slice;
import org.shardscope.engine.plan.read.attempt.SortKeys;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.OrderItem;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Query.SetOperation;
import org.shardscope.engine.sql.TableExpression.Derived;
import org.shardscope.engine.value.ValueType;

/**
 * Repeats the order and limit of a SELECT that only shows a derived table's rows inside that table.
 *
 * <pre>
 * SELECT ... FROM (q) d ORDER BY d.a LIMIT 5  ->  SELECT ... FROM (q ORDER BY a LIMIT 5) d ORDER BY d.a LIMIT 5
 * </pre>
 */
public final class LimitIntoDerivedTable {
    private LimitIntoDerivedTable() {}

    public static Select apply(Select select, Planning planning) {
        if (!(Slice.bounded(select.limit()) instanceof Slice slice)
                || select.where() != null
                || !Selects.onlyFiltersAndProjects(select.withLimit(null))
                || select.from().size() != 1
                || !(select.from().getFirst() instanceof Derived derived)
                || References.isVolatile(select)
                || planning.colocation().of(derived.query()) != null) {
            return select;
        }
        Source.Nested source = (Source.Nested) planning.bound().source(derived.alias());
        List<OrderItem> order = new ArrayList<>();
        for (OrderItem key : Selects.order(select, planning.context().dialect())) {
            if (!(key.expression() instanceof Column column)
                    || !derived.alias().equals(column.table())
                    || source.indexOf(column) < 0
                    || (derived.query() instanceof Select inner
                            && !sortsAlike(
                                    Selects.expressions(inner).get(source.indexOf(column)),
                                    planning.types().of(column),
                                    planning))) {
                return select;
            }
            order.add(key.withExpression(Literal.of(source.indexOf(column) + 1L)));
        }
        Query limited =
                switch (derived.query()) {
                    case Select inner
                    when inner.limit() == null && !inner.rollup() ->
                        inner.withOrderBy(order.isEmpty() ? inner.orderBy() : order)
                                .withLimit(slice.forEachShard());
                    case SetOperation union
                    when union.limit() == null ->
                        union.withOrder(order.isEmpty() ? union.orderBy() : order, slice.forEachShard());
                    default -> derived.query();
                };
        return select.withFrom(List.of(new Derived(limited, derived.alias(), derived.columns(), derived.lateral())));
    }

    /** Whether an item sorts as it does once it is stored in a column of the type. */
    static boolean sortsAlike(Expression item, ValueType column, Planning planning) {
        ValueType type = planning.types().of(item);
        return type.sortsByItsText()
                && column.sortsByItsText()
                && type.comparesLike(column)
                && SortKeys.keepsTiesTogether(type)
                && !planning.types().hasHiddenDigits(item);
    }
}
