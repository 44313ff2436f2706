package org.shardscope.engine.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Expression.And;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Exists;
import org.shardscope.engine.sql.Expression.InQuery;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Or;
import org.shardscope.engine.sql.Expression.Quantified;
import org.shardscope.engine.sql.Expression.Subquery;

/** Builds and searches expressions. Nothing here enters a subquery; {@link Rewriter} does. */
public final class Expressions {
    private Expressions() {}

    /** The terms that must all hold; none for a missing condition. */
    public static List<Expression> conjuncts(@Nullable Expression condition) {
        if (condition == null) {
            return List.of();
        }
        return condition instanceof And and ? and.terms() : List.of(condition);
    }

    /** Null for no terms. */
    public static @Nullable Expression and(List<Expression> terms) {
        return terms.isEmpty() ? null : terms.size() == 1 ? terms.getFirst() : new And(terms);
    }

    public static Expression and(@Nullable Expression left, Expression right) {
        return left == null ? right : new And(List.of(left, right));
    }

    /** FALSE for no terms. */
    public static Expression or(List<Expression> terms) {
        return terms.isEmpty() ? Literal.FALSE : terms.size() == 1 ? terms.getFirst() : new Or(terms);
    }

    public static Binary equal(Expression left, Expression right) {
        return new Binary(Operator.EQUAL, left, right);
    }

    /** Whether the expression or any part of it passes the test. */
    public static boolean contains(Expression expression, Predicate<Expression> test) {
        if (test.test(expression)) {
            return true;
        }
        for (Expression child : expression.children()) {
            if (contains(child, test)) {
                return true;
            }
        }
        return false;
    }

    /** Every part of the given type, outermost first. */
    public static <T extends Expression> List<T> find(Expression expression, Class<T> type) {
        List<T> found = new ArrayList<>();
        collect(expression, type, found);
        return found;
    }

    private static <T> void collect(Expression expression, Class<T> type, List<T> found) {
        if (type.isInstance(expression)) {
            found.add(type.cast(expression));
        }
        for (Expression child : expression.children()) {
            collect(child, type, found);
        }
    }

    /** Applies {@code replace} to every part, innermost first. */
    public static Expression transform(Expression expression, UnaryOperator<Expression> replace) {
        return replace.apply(expression.mapChildren(child -> transform(child, replace)));
    }

    /** The query that this very node holds, if it is one of the four kinds of subquery. */
    public static @Nullable Query subquery(Expression expression) {
        return switch (expression) {
            case Subquery e -> e.query();
            case Exists e -> e.query();
            case InQuery e -> e.query();
            case Quantified e -> e.query();
            default -> null;
        };
    }

    /** Replaces the query that {@link #subquery} gives; any other node is returned as it is. */
    public static Expression mapSubquery(Expression expression, UnaryOperator<Query> replace) {
        return switch (expression) {
            case Subquery e -> new Subquery(replace.apply(e.query()));
            case Exists e -> new Exists(replace.apply(e.query()));
            case InQuery e -> new InQuery(e.operand(), e.negated(), replace.apply(e.query()));
            case Quantified e -> new Quantified(e.operand(), e.operator(), e.all(), replace.apply(e.query()));
            default -> expression;
        };
    }

    static List<Expression> flatten(List<Expression> terms, Function<Expression, List<Expression>> parts) {
        List<Expression> flat = new ArrayList<>(terms.size());
        for (Expression term : terms) {
            flat.addAll(parts.apply(term));
        }
        if (flat.size() < 2) {
            throw new IllegalArgumentException("AND and OR need two terms");
        }
        return List.copyOf(flat);
    }
}
