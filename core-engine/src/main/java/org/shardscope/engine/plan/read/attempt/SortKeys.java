package org.shardscope.engine.plan.read.attempt;

import java.util.List;
import java.util.Set;
import org.shardscope.engine.plan.operator.ComparisonKey;
import org.shardscope.engine.sql.CellForm;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Call;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.KeywordCall;
import org.shardscope.engine.sql.OrderItem;
import org.shardscope.engine.value.ValueType;

/** Chooses what to sort and group by, where a value's own text would give another order than the server's. */
public final class SortKeys {
    /** A server sorts long strings by their start alone, which could part equal ones in a merge. */
    private static final int MAX_MERGED_KEY_BYTES = 1020;

    private final Types types;

    public SortKeys(Types types) {
        this.types = types;
    }

    /** An expression that orders as this one does, and whose text the engine can compare. */
    public Expression comparable(Expression expression) {
        ValueType type = types.of(expression);
        if (type.sortsByItsText()) {
            return expression;
        }
        if (expression instanceof Aggregate aggregate
                && !type.isString()
                && Set.of("min", "max").contains(aggregate.name())) {
            return aggregate.mapChildren(argument -> comparable(argument));
        }
        return switch (type.kind()) {
            case ROUNDED -> CellForm.widened(expression);
            case TIMESTAMP -> Call.of("unix_timestamp", expression);
            // A SET may use all 64 bits.
            case ENUMERATED ->
                expression instanceof Column ? KeywordCall.cast(expression, "unsigned") : refuse(expression);
            default -> refuse(expression);
        };
    }

    public ComparisonKey key(RowLayout layout, Expression comparable, boolean descending) {
        ValueType type = types.of(comparable);
        if (!type.sortsByItsText()) {
            refuse(comparable);
        }
        return new ComparisonKey(layout.indexOf(comparable), type, descending);
    }

    public List<ComparisonKey> keys(RowLayout layout, List<OrderItem> comparables) {
        return comparables.stream()
                .map(item -> key(layout, item.expression(), item.descending()))
                .toList();
    }

    /** Whether the shards' sorted rows, once merged, are sure to have equal keys side by side. */
    public static boolean keepsTiesTogether(ValueType key) {
        return !key.isString() || key.column().length() <= MAX_MERGED_KEY_BYTES;
    }

    public List<OrderItem> comparable(List<OrderItem> order) {
        return order.stream()
                .map(key -> key.withExpression(comparable(key.expression())))
                .toList();
    }

    /** What the shards sort by: a column as it is, so that its index serves. */
    public List<OrderItem> forShards(List<OrderItem> order) {
        return order.stream()
                .map(key -> key.expression() instanceof Column ? key : key.withExpression(comparable(key.expression())))
                .toList();
    }

    private static Expression refuse(Expression expression) {
        throw new NotStreamable("the comparing of", expression);
    }
}
