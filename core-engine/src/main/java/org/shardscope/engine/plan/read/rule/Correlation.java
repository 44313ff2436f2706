package org.shardscope.engine.plan.read.rule;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.operator.TypedSql;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.plan.read.attempt.Types;
import org.shardscope.engine.plan.route.JoinGraph;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.value.ValueType.Kind;

/**
 * A subquery's WHERE, split into the terms that name only its own tables, and equalities with the outer row.
 *
 * @param inner the subquery's columns, each of which must equal the expression of {@code outer} at its position
 */
record Correlation(List<Expression> local, List<Expression> inner, List<Expression> outer) {
    /** Null if FROM or WHERE uses the outer row in another way, or compares values of different kinds. */
    static @Nullable Correlation of(Select subquery, Planning planning) {
        if (subquery.from().isEmpty()
                || !References.freeAliases(Selects.of(List.of(), subquery.from()))
                        .isEmpty()) {
            return null;
        }
        Set<String> own = JoinGraph.of(subquery).aliases();
        Correlation split = new Correlation(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (Expression term : Expressions.conjuncts(subquery.where())) {
            if (own.containsAll(References.freeAliases(term))) {
                split.local().add(term);
            } else if (!(term instanceof Binary(Operator operator, Expression a, Expression b)
                    && operator == Operator.EQUAL
                    && (split.addKey(a, b, own, planning) || split.addKey(b, a, own, planning)))) {
                return null;
            }
        }
        return split;
    }

    private boolean addKey(Expression column, Expression value, Set<String> own, Planning planning) {
        boolean isKey = column instanceof Column named
                && own.contains(named.table())
                && value instanceof Column other
                && other.table() != null
                && !own.contains(other.table())
                && matchesExactly(column, value, planning);
        if (isKey) {
            inner.add(column);
            outer.add(value);
        }
        return isKey;
    }

    /** Whether the values that equal one of the other side are just those of one group, or of one unique key. */
    static boolean matchesExactly(Expression a, Expression b, Planning planning) {
        Types types = planning.types();
        return Stream.of(a, b)
                        .allMatch(side -> TypedSql.hasLiteral(types.of(side))
                                && !types.of(side).is(Kind.DOUBLE)
                                && !types.hasHiddenDigits(side))
                && types.of(a).comparesLike(types.of(b));
    }

    /** The equalities, with other expressions in the place of the subquery's columns. */
    List<Expression> equalities(List<? extends Expression> columns) {
        return IntStream.range(0, outer.size())
                .<Expression>mapToObj(i -> Expressions.equal(columns.get(i), outer.get(i)))
                .toList();
    }
}
