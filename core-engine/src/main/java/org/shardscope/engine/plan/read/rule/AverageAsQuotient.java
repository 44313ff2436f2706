package org.shardscope.engine.plan.read.rule;

import java.util.List;
import java.util.stream.Stream;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.read.attempt.NotStreamable;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Query.Select;

/** An average is the quotient of two aggregates that can be merged: {@code AVG(a) -> SUM(a) / COUNT(a)}. */
public final class AverageAsQuotient {
    private static final int FIRST_ROUNDING_MYSQL = 90000;

    private AverageAsQuotient() {}

    public static Expression apply(Expression expression) {
        return Expressions.transform(
                expression,
                part -> part instanceof Aggregate call && call.name().equals("avg")
                        ? new Binary(Operator.DIVIDE, renamed(call, "sum"), renamed(call, "count"))
                        : part);
    }

    /** MySQL 9 rounds a quotient to the digits that it prints, and still keeps more of an average that is an operand. */
    public static boolean losesDigits(Expression operand, Planning planning) {
        Dialect dialect = planning.context().dialect();
        return !dialect.isMariaDb()
                && dialect.version() >= FIRST_ROUNDING_MYSQL
                && Expressions.find(operand, Aggregate.class).stream()
                        .anyMatch(call ->
                                call.name().equals("avg") && planning.types().hasHiddenDigits(call));
    }

    public static void requireSameDigits(Select select, Planning planning) {
        if (Stream.concat(
                        Selects.expressions(select).stream().filter(item -> !(item instanceof Aggregate)),
                        Expressions.conjuncts(select.having()).stream()
                                .map(term -> Selects.resolveAliases(select, term)))
                .anyMatch(operation -> losesDigits(operation, planning))) {
            throw new NotStreamable("an average that is an operand, on this server");
        }
    }

    private static Aggregate renamed(Aggregate call, String name) {
        return new Aggregate(name, call.distinct(), call.arguments(), List.of(), null, null);
    }
}
