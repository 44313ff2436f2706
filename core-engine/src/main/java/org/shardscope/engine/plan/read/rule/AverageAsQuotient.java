package org.shardscope.engine.plan.read.rule;

import java.util.List;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Operator;

/** An average is the quotient of two aggregates that can be merged: {@code AVG(a) -> SUM(a) / COUNT(a)}. */
public final class AverageAsQuotient {
    private AverageAsQuotient() {}

    public static Expression apply(Expression expression) {
        return Expressions.transform(
                expression,
                part -> part instanceof Aggregate call && call.name().equals("avg")
                        ? new Binary(Operator.DIVIDE, renamed(call, "sum"), renamed(call, "count"))
                        : part);
    }

    private static Aggregate renamed(Aggregate call, String name) {
        return new Aggregate(name, call.distinct(), call.arguments(), List.of(), null, null);
    }
}
