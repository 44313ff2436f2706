package org.shardscope.engine.plan.read.rule;

import java.util.List;
import java.util.stream.IntStream;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.plan.read.attempt.Slice;
import org.shardscope.engine.plan.route.Placement;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Query.SetOperation;
import org.shardscope.engine.value.ValueType;

/**
 * Repeats a UNION's order and limit in its branches, any one of which may hold all the wanted rows.
 *
 * <pre>
 * a UNION ALL b ORDER BY 1 LIMIT 5, 10  ->  (a ORDER BY 1 LIMIT 15) UNION ALL (b ORDER BY 1 LIMIT 15) ORDER BY 1 LIMIT 5, 10
 * </pre>
 */
public final class LimitIntoUnion {
    private LimitIntoUnion() {}

    /** The branch of the union, cut short if that is exact. */
    public static Query branch(Query branch, SetOperation union, Planning planning) {
        if (!(Slice.bounded(union.limit()) instanceof Slice slice)
                || !(branch instanceof Select select)
                || select.limit() != null
                || References.isVolatile(select)
                || (!union.all() && !Selects.onlyFiltersAndProjects(select.withDistinct(false)))
                || (planning.colocation().of(select) instanceof Placement placement && placement.isSingleShard())) {
            return branch;
        }
        List<ValueType> columns = planning.types().ofColumns(union.withOrder(List.of(), null));
        List<Expression> items = Selects.expressions(select);
        IntStream compared = IntStream.concat(
                union.orderBy().stream().mapToInt(key -> Selects.position(key.expression())),
                IntStream.range(0, union.all() ? 0 : items.size()));
        boolean alike = compared.allMatch(i -> i >= 0
                && i < Math.min(items.size(), columns.size())
                && LimitIntoDerivedTable.sortsAlike(items.get(i), columns.get(i), planning));
        return alike
                ? select.withDistinct(select.distinct() || !union.all())
                        .withOrderBy(union.orderBy())
                        .withLimit(slice.forEachShard())
                : branch;
    }
}
