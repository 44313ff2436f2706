package org.shardscope.engine.plan.read.rule;

import java.util.List;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.plan.read.attempt.Slice;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Exists;
import org.shardscope.engine.sql.Expression.Is;
import org.shardscope.engine.sql.Expression.Subquery;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Rewriter;

/**
 * Brings the forms in which ORMs ask for a related row to a plain EXISTS, which can become a join.
 *
 * <pre>
 * EXISTS (SELECT 1 FROM s WHERE s.k = t.id LIMIT 1)           ->  EXISTS (SELECT 1 FROM s WHERE s.k = t.id)
 * (SELECT s.k FROM s WHERE s.k = t.id LIMIT 1) IS NOT NULL    ->  the same
 * </pre>
 */
public final class ExistsNeedsNoLimit {
    private ExistsNeedsNoLimit() {}

    public static Select apply(Select select, Planning planning) {
        return Rewriter.find(select, Select.class).stream()
                        .noneMatch(inner -> !inner.equals(select) && hasIdleLimit(inner))
                ? select
                : (Select) Rewriter.ofExpressions(part -> plain(part, planning)).query(select);
    }

    private static Expression plain(Expression test, Planning planning) {
        return switch (test) {
            case Exists(Select inner)
            when hasIdleLimit(inner) -> new Exists(inner.withLimit(null).withOrderBy(List.of()));
            case Is(Subquery(Select inner), boolean negated, Is.Truth truth)
            when truth == Is.Truth.NULL && negated && hasIdleLimit(inner) && showsItsKey(inner, planning) ->
                plain(new Exists(inner), planning);
            default -> test;
        };
    }

    /** A column that equals another is not NULL. More rows than one would be an error, were it not for the limit. */
    private static boolean showsItsKey(Select inner, Planning planning) {
        return Slice.of(inner.limit()).count() == 1
                && inner.items().size() == 1
                && Correlation.of(inner, planning) instanceof Correlation keys
                && keys.inner().contains(Selects.expressions(inner).getFirst());
    }

    private static boolean hasIdleLimit(Select inner) {
        return inner.limit() != null
                && Slice.keepsFirstRow(inner.limit())
                && Selects.onlyFiltersAndProjects(inner.withLimit(null))
                && !References.isVolatile(inner)
                && !References.freeAliases(inner).isEmpty();
    }
}
