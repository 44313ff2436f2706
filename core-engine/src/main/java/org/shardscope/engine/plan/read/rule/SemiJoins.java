package org.shardscope.engine.plan.read.rule;

import java.util.ArrayList;
import java.util.List;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.route.Colocation;
import org.shardscope.engine.plan.route.JoinGraph;
import org.shardscope.engine.plan.route.JoinGraph.JoinKind;
import org.shardscope.engine.plan.route.JoinPart;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Exists;
import org.shardscope.engine.sql.Expression.InQuery;
import org.shardscope.engine.sql.Expression.Not;
import org.shardscope.engine.sql.Expression.Tuple;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Query.Select;

/** Turns the correlated EXISTS, NOT EXISTS and IN terms that the shards cannot apply into joins. */
public final class SemiJoins {
    private SemiJoins() {}

    public static JoinPart merge(Select select, Colocation colocation) {
        JoinGraph graph = JoinGraph.of(select);
        JoinPart merged = colocation.merge(graph);
        if (!(merged instanceof JoinPart.Group group)
                || group.conditions().stream().noneMatch(References::hasSubquery)) {
            return merged;
        }
        for (Expression term : group.conditions()) {
            graph = switch (term) {
                case Exists(Select inner) -> attach(graph, term, JoinKind.SEMI, inner);
                case Not(Exists(Select inner)) -> attach(graph, term, JoinKind.ANTI, inner);
                case InQuery(Expression operand, boolean negated, Select inner)
                when !negated -> {
                    List<Expression> operands = operand instanceof Tuple tuple ? tuple.values() : List.of(operand);
                    List<Expression> terms = new ArrayList<>(Expressions.conjuncts(inner.where()));
                    for (int i = 0; i < Math.min(operands.size(), inner.items().size()); i++) {
                        terms.add(Expressions.equal(
                                operands.get(i), Selects.expressions(inner).get(i)));
                    }
                    yield attach(graph, term, JoinKind.SEMI, inner.withWhere(Expressions.and(terms)));
                }
                default -> graph;
            };
        }
        return colocation.merge(graph);
    }

    private static JoinGraph attach(JoinGraph outer, Expression term, JoinKind kind, Select inner) {
        Select tablesAlone = Selects.of(List.of(), inner.from());
        if (!Selects.onlyFiltersAndProjects(inner.withDistinct(false))
                || inner.from().isEmpty()
                || !References.freeAliases(tablesAlone).isEmpty()) {
            return outer;
        }
        JoinGraph right = JoinGraph.of(inner);
        return outer.withConditions(outer.conditions().stream()
                        .filter(other -> !other.equals(term))
                        .toList())
                .attach(kind, right.withConditions(List.of()), right.conditions());
    }
}
