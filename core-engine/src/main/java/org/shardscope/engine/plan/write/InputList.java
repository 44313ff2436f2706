package org.shardscope.engine.plan.write;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.SelectItem;

/** The select list of the query that a write takes values from. */
final class InputList {
    private final List<Expression> expressions = new ArrayList<>();

    /** Adds an expression, and returns the argument that stands for its value. Its name is its position. */
    Expression.Argument add(Expression expression) {
        expressions.add(expression);
        return new Expression.Argument(Integer.toString(expressions.size() - 1));
    }

    /** Replaces each outermost part of the expression that passes the test by an argument. */
    Expression hoist(Expression expression, Predicate<Expression> test, UnaryOperator<Expression> asRead) {
        return test.test(expression)
                ? add(asRead.apply(expression))
                : expression.mapChildren(child -> hoist(child, test, asRead));
    }

    int size() {
        return expressions.size();
    }

    List<SelectItem> items() {
        return expressions.stream().<SelectItem>map(SelectItem::of).toList();
    }

    static boolean isSubquery(Expression expression) {
        return Expressions.subquery(expression) != null;
    }
}
