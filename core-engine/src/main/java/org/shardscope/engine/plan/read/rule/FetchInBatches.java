package org.shardscope.engine.plan.read.rule;

import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.operator.ComparisonKey;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.plan.read.attempt.NotStreamable;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.plan.read.attempt.RowLayout;
import org.shardscope.engine.plan.read.attempt.ShardOrder;
import org.shardscope.engine.plan.read.attempt.Slice;
import org.shardscope.engine.plan.read.attempt.SortKeys;
import org.shardscope.engine.plan.route.JoinPart.Pushed;
import org.shardscope.engine.plan.route.Placement;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Argument;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Windowed;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Limit;
import org.shardscope.engine.sql.OrderItem;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.value.ValueType;

/**
 * Moves a LIMIT below the joins, subqueries and groups of a SELECT. The table that leads the order gives only its first
 * rows, and more of them if the result falls short.
 *
 * <pre>
 * Limit(Sort(Join(Route, right)))  ->  GrowingBatches(Limit(Sort(Join(Batch(Route), right))))
 * </pre>
 *
 * <p>It is exact because each result row comes from rows of that table with one value of the leading keys, and a row
 * beyond the batch could only give results that sort no earlier than all of the batch's.
 */
public final class FetchInBatches {
    /** A batch that only an estimate favours gets this large, or this many times larger, before another plan runs. */
    private static final long TRIAL_ROWS = 2_000;

    private static final double TRIAL_GROWTH = 16;

    /**
     * What a part's rows are sorted by before they are cut off.
     *
     * @param wholeTies whether rows that agree in the keys must stay together, for a group or for later sort keys
     */
    public record Lead(List<OrderItem> keys, boolean wholeTies) {
        public List<Expression> expressions() {
            return keys.stream().map(OrderItem::expression).toList();
        }
    }

    /**
     * How a part is read in batches.
     *
     * @param rowsPerResult how many of its rows are expected to give one of the result
     * @param onTrial whether another plan is better if that proves far too low
     */
    public record Driver(Lead lead, double rowsPerResult, boolean onTrial) {}

    private record Sorted(Select query, List<ComparisonKey> keys) {}

    private final Planning planning;
    private final Select select;
    private final Slice slice;
    private final List<OrderItem> order;
    private final SortKeys sortKeys;
    private @Nullable Argument size;

    private FetchInBatches(Planning planning, Select select, Slice slice, List<OrderItem> order) {
        this.planning = planning;
        this.select = select;
        this.slice = slice;
        this.order = order;
        this.sortKeys = new SortKeys(planning.types());
    }

    /** Null if there is no limit, or if a result row may depend on all rows. */
    public static @Nullable FetchInBatches of(Planning planning, Select select) {
        if (!(Slice.bounded(select.limit()) instanceof Slice slice)
                || select.rollup()
                || (select.groupBy().isEmpty() && Selects.isAggregated(select))
                || Selects.uses(select, Windowed.class)
                || References.isVolatile(select)
                || planning.bound().reachesOutward()) {
            return null;
        }
        List<OrderItem> order = Selects.order(select, planning.context().dialect());
        boolean sortsByItems =
                order.stream().map(OrderItem::expression).allMatch(Selects.expressions(select)::contains);
        return select.distinct() && !sortsByItems ? null : new FetchInBatches(planning, select, slice, order);
    }

    /** How many rows come up to the last wanted one. */
    public long wanted() {
        return slice.end();
    }

    public boolean isGrouped() {
        return !select.groupBy().isEmpty();
    }

    /** Whether rows or groups may be dropped after the shards have sent them. */
    boolean dropsRows() {
        return select.distinct() || select.having() != null;
    }

    /** Null if the part cannot lead. It must be one that every result row has a row of. */
    public @Nullable Lead leadOf(Pushed part) {
        List<OrderItem> keys = order.isEmpty()
                ? Selects.groupKeys(select).stream()
                        .filter(key -> canLead(part, key))
                        .map(key -> new OrderItem(key, false))
                        .toList()
                : order.stream()
                        .takeWhile(key -> canLead(part, key.expression()))
                        .toList();
        boolean wholeTies = isGrouped() || keys.size() < order.size();
        return wholeTies && keys.isEmpty() ? null : new Lead(keys, wholeTies);
    }

    private boolean canLead(Pushed part, Expression key) {
        Set<String> aliases = References.freeAliases(key);
        if (aliases.isEmpty()
                || !part.aliases().containsAll(aliases)
                || References.hasAggregate(key)
                || References.hasSubquery(key)
                || Expressions.contains(key, other -> other instanceof Column column && column.table() == null)
                || (isGrouped() && !isSameInGroup(key, aliases))) {
            return false;
        }
        try {
            ValueType type = planning.types().of(sortKeys.comparable(key));
            return SortKeys.keepsTiesTogether(type) && !planning.types().hasHiddenDigits(key);
        } catch (NotStreamable _) {
            return false;
        }
    }

    private boolean isSameInGroup(Expression key, Set<String> aliases) {
        List<Expression> groupKeys = Selects.groupKeys(select);
        return groupKeys.contains(key) || aliases.stream().allMatch(alias -> planning.identifiesRow(alias, groupKeys));
    }

    /** A batch of the part's rows, whose first columns are the wanted ones. */
    public RowLayout read(Pushed part, Driver driver, List<Expression> wanted) {
        Sorted rows = sorted(part, driver.lead(), wanted);
        int ties = driver.lead().wholeTies() ? rows.keys().size() : 0;
        long first = firstSize(driver.rowsPerResult(), ties > 0);
        long most = driver.onTrial() ? Math.max(TRIAL_ROWS, (long) (TRIAL_GROWTH * first)) : Long.MAX_VALUE;
        return new RowLayout(
                batch(part.placement(), rows.query(), rows.keys(), ties, new PlanOperator.Growth(first, most)),
                Selects.expressions(rows.query()));
    }

    /** As {@link #read}, for a part each of whose rows is one of the result, so that one batch is enough. */
    public PlanOperator readOnce(Pushed part, Lead lead, List<Expression> wanted) {
        Sorted rows = sorted(part, lead, wanted);
        return new PlanOperator.Limit(
                planning.route(part.placement(), rows.query().withLimit(Limit.of(wanted())), rows.keys()), 0, wanted());
    }

    private Sorted sorted(Pushed part, Lead lead, List<Expression> wanted) {
        List<OrderItem> keys = sortKeys.comparable(lead.keys());
        List<Expression> columns = Stream.concat(
                        wanted.stream(),
                        keys.stream().map(OrderItem::expression).filter(key -> !wanted.contains(key)))
                .toList();
        return new Sorted(
                part.select(columns).withOrderBy(ShardOrder.keysIn(columns, sortKeys.forShards(lead.keys()))),
                keys.stream()
                        .map(key -> new ComparisonKey(
                                columns.indexOf(key.expression()),
                                planning.types().of(key.expression()),
                                key.descending()))
                        .toList());
    }

    /** Errs on the large side, as a second batch costs more than a few rows, but does not trust an estimate far. */
    long firstSize(double rowsPerResult, boolean wholeTies) {
        double factor = rowsPerResult <= 1 ? Math.min(1, 4 * rowsPerResult) : Math.min(16, 1.5 * rowsPerResult);
        double rows = Math.max(1, Math.ceil(wanted() * factor));
        return (long) (wholeTies ? rows * 1.25 + 1 : rows);
    }

    /** The first {@code ties} of the keys are those whose ties stay whole. */
    PlanOperator batch(
            Placement placement, Select sorted, List<ComparisonKey> keys, int ties, PlanOperator.Growth growth) {
        size = planning.newArgument("__batch", ValueType.BIGINT);
        PlanOperator route = planning.route(placement, sorted.withLimit(new Limit(null, size)), keys);
        return new PlanOperator.Batch(route, size.name(), keys.subList(0, ties), growth);
    }

    /** The SELECT's whole plan, repeated if it has a batch. {@code otherwise} plans it with none. */
    public PlanOperator repeating(PlanOperator plan, Supplier<PlanOperator> otherwise) {
        return plan.find(PlanOperator.Batch.class)
                .filter(batch -> new Argument(batch.size()).equals(size))
                .findFirst()
                .<PlanOperator>map(batch -> new PlanOperator.GrowingBatches(
                        plan,
                        batch.size(),
                        batch.growth(),
                        slice.count(),
                        batch.growth().most() == Long.MAX_VALUE ? null : otherwise.get()))
                .orElse(plan);
    }
}
