package org.shardscope.engine.plan.route;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Between;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.InList;
import org.shardscope.engine.sql.Expression.Is;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Or;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Operator;

/** What can be told from a condition without any row. */
public final class Conditions {
    private Conditions() {}

    /**
     * The terms that must all hold, with those that an OR implies: a term common to its branches is taken out, and
     * what each branch demands of one table is added as a filter on that table.
     */
    public static List<Expression> terms(@Nullable Expression condition) {
        Set<Expression> terms = new LinkedHashSet<>();
        for (Expression term : Expressions.conjuncts(condition)) {
            if (term instanceof Or or
                    && !References.isVolatile(or)
                    && References.freeAliases(or).size() > 1) {
                addImplied(or, terms);
            } else {
                terms.add(term);
            }
        }
        return List.copyOf(terms);
    }

    private static void addImplied(Or or, Set<Expression> terms) {
        List<List<Expression>> branches =
                or.terms().stream().map(Expressions::conjuncts).toList();
        List<Expression> common = branches.getFirst().stream()
                .filter(term -> branches.stream().allMatch(branch -> branch.contains(term)))
                .toList();
        terms.addAll(common);
        Expression rest = either(branches, term -> !common.contains(term));
        if (rest == null) {
            return;
        }
        terms.add(rest);
        for (String alias : References.freeAliases(rest)) {
            Expression filter = either(
                    branches,
                    term -> !common.contains(term)
                            && !References.hasSubquery(term)
                            && References.freeAliases(term).equals(Set.of(alias)));
            if (filter != null) {
                terms.add(filter);
            }
        }
    }

    /** The OR of the branches cut down to some terms; null if that leaves a branch that always holds. */
    private static @Nullable Expression either(List<List<Expression>> branches, Predicate<Expression> keep) {
        List<Expression> cut = new ArrayList<>();
        for (List<Expression> branch : branches) {
            Expression kept = Expressions.and(branch.stream().filter(keep).toList());
            if (kept == null) {
                return null;
            }
            cut.add(kept);
        }
        return Expressions.or(cut);
    }

    static boolean neverHolds(Expression condition) {
        return switch (condition) {
            case Literal literal ->
                isNull(literal)
                        || (literal.kind() != Literal.Kind.STRING
                                && literal.value().equals("0"));
            case Binary(Operator operator, Expression left, Expression right)
            when operator.isComparison() && operator != Operator.NULL_SAFE_EQUAL ->
                isNull(left)
                        || isNull(right)
                        || (operator == Operator.EQUAL
                                && integer(left) instanceof BigInteger a
                                && integer(right) instanceof BigInteger b
                                && !a.equals(b));
            case InList in when in.negated() -> in.values().stream().anyMatch(Conditions::isNull);
            case InList in -> in.values().stream().allMatch(Conditions::isNull);
            default -> false;
        };
    }

    /** Whether the condition fails for a row whose tables of these aliases an outer join has filled with NULL. */
    static boolean rejectsNulls(Expression condition, Set<String> aliases) {
        Predicate<Expression> isNulled =
                operand -> operand instanceof Column column && aliases.contains(column.table());
        return switch (condition) {
            case Binary(Operator operator, Expression left, Expression right) ->
                operator.isComparison()
                        && operator != Operator.NULL_SAFE_EQUAL
                        && (isNulled.test(left) || isNulled.test(right));
            case Is is -> is.negated() && is.truth() == Is.Truth.NULL && isNulled.test(is.operand());
            // A list that is bound later may be empty, and then NOT IN holds even for NULL.
            case InList in -> !in.negated() && isNulled.test(in.operand());
            case Between between -> isNulled.test(between.operand());
            default -> false;
        };
    }

    /** The expression as a literal, with sums and products of small integers worked out; null if it is none. */
    static @Nullable Literal constant(Expression expression) {
        if (expression instanceof Literal literal) {
            return literal;
        }
        BigInteger value = integer(expression);
        return value == null ? null : Literal.of(value);
    }

    private static @Nullable BigInteger integer(Expression expression) {
        if (expression instanceof Literal literal) {
            return literal.kind() == Literal.Kind.INTEGER && literal.value().length() < 19
                    ? new BigInteger(literal.value())
                    : null;
        }
        if (expression instanceof Binary(Operator operator, Expression left, Expression right)
                && integer(left) instanceof BigInteger a
                && integer(right) instanceof BigInteger b) {
            BigInteger result =
                    switch (operator) {
                        case ADD -> a.add(b);
                        case SUBTRACT -> a.subtract(b);
                        case MULTIPLY -> a.multiply(b);
                        default -> null;
                    };
            return result != null && result.bitLength() < Long.SIZE ? result : null;
        }
        return null;
    }

    private static boolean isNull(Expression expression) {
        return expression instanceof Literal literal && literal.kind() == Literal.Kind.NULL;
    }
}
