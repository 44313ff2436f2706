package org.shardscope.engine.plan.read.rule;

import java.util.List;
import java.util.Set;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Locking;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.Join;

/**
 * Leaves out an outer join that can neither add a row nor drop one, if nothing uses its columns. A pager counts the
 * rows of its page's query so.
 *
 * <pre>
 * SELECT COUNT(*) FROM t LEFT JOIN s ON s.id = t.k  ->  SELECT COUNT(*) FROM t
 * </pre>
 */
public final class UnusedOuterJoin {
    private UnusedOuterJoin() {}

    public static Select apply(Select select, Planning planning) {
        if (select.from().size() != 1
                || !(select.from().getFirst() instanceof Join join)
                || Locking.of(planning.bound().query()) != Locking.NONE
                || planning.colocation().ofRows(select) != null) {
            return select;
        }
        return select.withFrom(List.of(pruned(join, References.freeAliases(select.withFrom(List.of())), planning)));
    }

    /** {@code used} are the aliases that the rest of the query names. It gains those of the joins that stay. */
    private static TableExpression pruned(TableExpression table, Set<String> used, Planning planning) {
        if (!(table instanceof Join join)) {
            return table;
        }
        if (join.kind() == Join.Kind.LEFT
                && join.right() instanceof TableExpression.Table right
                && !used.contains(right.visibleName())
                && Correlation.of(Selects.of(List.of(), List.of(right)).withWhere(join.on()), planning)
                        instanceof Correlation keys
                && planning.identifiesRow(right.visibleName(), keys.inner())
                && !References.isVolatile(join)) {
            return pruned(join.left(), used, planning);
        }
        used.addAll(References.freeAliases(join.right()));
        Expressions.conjuncts(join.on()).forEach(term -> used.addAll(References.freeAliases(term)));
        return Join.of(join.kind(), pruned(join.left(), used, planning), join.right(), join.on());
    }
}
