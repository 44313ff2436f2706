package org.shardscope.engine.sql;

/** One key of an ORDER BY. A position such as {@code ORDER BY 2} is an integer literal. */
public record OrderItem(Expression expression, boolean descending) {
    public OrderItem withExpression(Expression replacement) {
        return new OrderItem(replacement, descending);
    }
}
