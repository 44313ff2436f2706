package org.shardscope.engine.plan.read.rule;

import java.util.List;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.read.attempt.Slice;
import org.shardscope.engine.sql.Expression.Exists;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Rewriter;

/** Drops the {@code LIMIT 1} that ORMs write in a correlated EXISTS, which would keep it from becoming a join. */
public final class ExistsNeedsNoLimit {
    private ExistsNeedsNoLimit() {}

    public static Select apply(Select select) {
        return Rewriter.find(select, Exists.class).stream()
                        .noneMatch(exists -> exists.query() instanceof Select inner && hasIdleLimit(inner))
                ? select
                : (Select) Rewriter.ofExpressions(part -> part instanceof Exists(Select inner) && hasIdleLimit(inner)
                                ? new Exists(inner.withLimit(null).withOrderBy(List.of()))
                                : part)
                        .query(select);
    }

    private static boolean hasIdleLimit(Select inner) {
        return inner.limit() != null
                && Slice.keepsFirstRow(inner.limit())
                && Selects.onlyFiltersAndProjects(inner.withLimit(null))
                && !References.isVolatile(inner)
                && !References.freeAliases(inner).isEmpty();
    }
}
