package org.shardscope.engine.plan.read;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.Collation;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.operator.ComparisonKey;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.plan.operator.TypedSql;
import org.shardscope.engine.plan.read.attempt.NotStreamable;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.plan.read.attempt.Slice;
import org.shardscope.engine.plan.read.attempt.Types;
import org.shardscope.engine.plan.read.rule.LimitIntoUnion;
import org.shardscope.engine.plan.route.Placement;
import org.shardscope.engine.sql.Limit;
import org.shardscope.engine.sql.OrderItem;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Ordered;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Query.SetOperation;
import org.shardscope.engine.sql.Query.Values;
import org.shardscope.engine.sql.Query.With;
import org.shardscope.engine.value.FieldType;
import org.shardscope.engine.value.ValueType;
import org.shardscope.engine.value.ValueType.Kind;

/** Plans any query as streaming operators, or throws {@link NotStreamable}. */
final class QueryPlanner {
    private final Planning planning;
    private final Types types;

    QueryPlanner(Planning planning) {
        this.planning = planning;
        this.types = planning.types();
    }

    PlanOperator plan(Query query) {
        if (query instanceof Select select) {
            return new SelectPlanner(planning, select).plan();
        }
        Placement placement = planning.colocation().of(query);
        if (placement != null && placement.isSingleShard()) {
            return planning.route(placement, query, List.of());
        }
        return switch (query) {
            case SetOperation union
            when union.kind() == SetOperation.Kind.UNION ->
                ordered(union(union), query, union.orderBy(), union.limit());
            case SetOperation operation -> throw new NotStreamable("the " + operation.kind());
            case Ordered ordered -> ordered(plan(ordered.query()), query, ordered.orderBy(), ordered.limit());
            case With _ -> throw new NotStreamable("the recursive CTE");
            case Values _, Select _ -> throw new NotStreamable("the VALUES");
        };
    }

    private PlanOperator union(SetOperation limited) {
        SetOperation union = limited.withOrder(List.of(), null);
        List<ValueType> columns = types.ofColumns(union);
        List<Query> branches = new ArrayList<>();
        collectBranches(union, union.all(), branches);
        branches.replaceAll(branch -> LimitIntoUnion.branch(branch, limited, planning));
        List<PlanOperator> inputs = new ArrayList<>();
        for (Query branch : joinColocated(branches, union.all())) {
            requireTypes(branch, columns);
            Placement placement = branch instanceof SetOperation ? placementOf(branch, union.all()) : null;
            inputs.add(placement == null ? plan(branch) : planning.route(placement, branch, List.of()));
        }
        PlanOperator all = inputs.size() == 1 ? inputs.getFirst() : new PlanOperator.Concatenate(inputs);
        return union.all()
                ? all
                : new PlanOperator.Distinct(
                        all,
                        IntStream.range(0, columns.size())
                                .mapToObj(i -> key(i, columns, false))
                                .toList());
    }

    /** A UNION DISTINCT takes in the unions below it; a UNION ALL only those of its own kind. */
    private static void collectBranches(Query query, boolean all, List<Query> branches) {
        if (query instanceof SetOperation union
                && union.kind() == SetOperation.Kind.UNION
                && (union.all() || !all)
                && union.limit() == null) {
            collectBranches(union.left(), all, branches);
            collectBranches(union.right(), all, branches);
        } else {
            branches.add(query);
        }
    }

    /** Puts the branches that can share a route into one union. */
    private List<Query> joinColocated(List<Query> branches, boolean all) {
        List<Query> joined = new ArrayList<>();
        for (Query branch : branches) {
            // Applications count on the branches of a UNION ALL coming in the order written.
            int partner = all ? Math.max(joined.size() - 1, 0) : 0;
            while (partner < joined.size() && placementOf(union(joined.get(partner), branch, all), all) == null) {
                partner++;
            }
            if (partner < joined.size()) {
                joined.set(partner, union(joined.get(partner), branch, all));
            } else {
                joined.add(branch);
            }
        }
        return joined;
    }

    private static Query union(Query left, Query right, boolean all) {
        return new SetOperation(SetOperation.Kind.UNION, all, left, right, List.of(), null);
    }

    private @Nullable Placement placementOf(Query query, boolean all) {
        Placement exact = planning.colocation().of(query);
        return all || exact != null ? exact : withRepeats(query);
    }

    /** Where the query gives all its rows if it does not matter that several shards give the same one. */
    private @Nullable Placement withRepeats(Query query) {
        if (query instanceof SetOperation union
                && union.kind() == SetOperation.Kind.UNION
                && union.limit() == null
                && union.orderBy().isEmpty()) {
            Placement left = withRepeats(union.left());
            Placement right = withRepeats(union.right());
            return left == null || right == null || References.isVolatile(query)
                    ? null
                    : Placement.coveringBoth(left, right);
        }
        return planning.colocation()
                .of(query instanceof Select select && select.limit() == null ? select.withDistinct(false) : query);
    }

    /** A server converts the branches to a common type. The engine only takes branches whose text that leaves alone. */
    private void requireTypes(Query branch, List<ValueType> wanted) {
        List<ValueType> own = types.ofColumns(branch);

        for (int i = 0; i < Math.min(own.size(), wanted.size()); i++) {
            // A union inside the branch would drop rows that are equal only in its own collation.
            boolean dropsOtherRows = branch instanceof SetOperation inner
                    && !inner.all()
                    && !Objects.equals(own.get(i).collation(), wanted.get(i).collation());
            if (dropsOtherRows || !printsAlike(own.get(i), wanted.get(i))) {
                throw new NotStreamable("a UNION of different types");
            }
        }
    }

    private static boolean printsAlike(ValueType own, ValueType union) {
        if (own.is(Kind.NULL) || own.is(Kind.UNKNOWN)) {
            return true;
        }
        if (own.collation() instanceof Collation a && union.collation() instanceof Collation b) {
            boolean padded =
                    own.column().type() == FieldType.STRING && a.characterSet().isBinary();
            return !padded && a.characterSet().equals(b.characterSet());
        }
        return TypedSql.hasLiteral(own) && own.comparesLike(union) && own.scale() == union.scale();
    }

    private PlanOperator ordered(PlanOperator rows, Query query, List<OrderItem> order, @Nullable Limit limit) {
        Slice slice = Slice.of(limit);
        if (order.isEmpty()) {
            return slice.apply(rows);
        }
        List<ValueType> columns = types.ofColumns(query instanceof Ordered ordered ? ordered.query() : query);
        List<ComparisonKey> keys = order.stream()
                .map(item -> key(Selects.position(item.expression()), columns, item.descending()))
                .toList();
        return slice.apply(new PlanOperator.Sort(rows, keys, slice.end()));
    }

    private static ComparisonKey key(int column, List<ValueType> columns, boolean descending) {
        if (column < 0 || column >= columns.size() || !columns.get(column).sortsByItsText()) {
            throw new NotStreamable("the sorting of a UNION");
        }
        return new ComparisonKey(column, columns.get(column), descending);
    }
}
