package org.shardscope.engine.plan.vitess;

import java.util.ArrayList;
import java.util.List;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.vitess.Site.Joined;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Query.Select;

/** The joins of one SELECT that vtgate does itself. */
final class JoinRules {
    private final QueryRules query;
    private final Forecast forecast;
    private final Select select;
    private final Site rows;

    JoinRules(QueryRules query, Select select) {
        this.query = query;
        this.forecast = query.forecast;
        this.select = select;
        this.rows = query.sites.of(select).rows();
    }

    void check() {
        for (Joined join : rows.joins()) {
            if (join.hashed()) {
                hashed(join);
            }
            for (Expression term : join.on()) {
                Expressions.find(term, Column.class).stream()
                        .filter(column -> join.isSpannedBy(term) && join.left().isUsedBy(column))
                        .forEach(query.values::passedOn);
            }
            forecast.addIf(
                    Selects.groupKeys(select).stream().anyMatch(join::isSpannedBy), VitessRule.GROUP_KEY_ACROSS_JOIN);
            for (Expression item : Selects.expressions(select)) {
                forecast.addIf(
                        Expressions.contains(item, part -> References.isJsonCall(part) && join.isSpannedBy(part)),
                        VitessRule.JSON_AS_TEXT);
            }
        }
        List<Expression> computed = new ArrayList<>(Expressions.conjuncts(select.where()));
        if (!Selects.isAggregated(select)) {
            computed.addAll(Selects.expressions(select));
        }
        for (Expression expression : computed) {
            if (rows.mayLack(expression) && !References.hasSubquery(expression)) {
                query.values.computed(expression, "from the rows of an outer join across shards");
            }
        }
    }

    private void hashed(Joined join) {
        List<Expression> between = join.on().stream()
                .filter(term -> !join.right().aliases().containsAll(References.freeAliases(term)))
                .toList();
        if (between.size() == 1
                && between.getFirst() instanceof Binary(Operator operator, Expression left, Expression right)
                && (operator == Operator.EQUAL || operator == Operator.NULL_SAFE_EQUAL)
                && join.isSpannedBy(between.getFirst())
                && !join.isSpannedBy(left)
                && !join.isSpannedBy(right)) {
            query.values.compared(left, false);
            query.values.compared(right, false);
        } else {
            forecast.add(VitessRule.HASH_JOIN);
        }
    }
}
