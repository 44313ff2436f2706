package org.shardscope.engine.plan.read.attempt;

import java.util.List;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.OrderItem;

/** Writes the GROUP BY and ORDER BY keys of a query for the shards. */
public final class ShardOrder {
    private ShardOrder() {}

    /** A column stands for itself. Anything else is named by position, so that it is computed once. */
    public static Expression keyIn(List<Expression> columns, Expression key) {
        return key instanceof Column ? key : Literal.of(columns.indexOf(key) + 1L);
    }

    public static List<OrderItem> keysIn(List<Expression> columns, List<OrderItem> keys) {
        return keys.stream()
                .map(key -> key.withExpression(keyIn(columns, key.expression())))
                .toList();
    }
}
