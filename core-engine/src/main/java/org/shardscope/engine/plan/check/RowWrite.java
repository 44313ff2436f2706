package org.shardscope.engine.plan.check;

import com.google.common.collect.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.TableRule;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.ComputedVindex;
import org.shardscope.engine.plan.route.Routing;
import org.shardscope.engine.plan.route.ShardKey;
import org.shardscope.engine.plan.write.FixedWrite;
import org.shardscope.engine.plan.write.InsertPlan;
import org.shardscope.engine.plan.write.KeyedWrite;
import org.shardscope.engine.plan.write.NextValuesPlan;
import org.shardscope.engine.plan.write.RoutedWrite;
import org.shardscope.engine.plan.write.WritePlan;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement;

/**
 * The rows of one table that a statement writes. Their places are the values of their keys, not today's shards, so a
 * verdict holds however the keyspace is split and whichever ids a test happens to get.
 *
 * @param places equal where rows surely lie together, or else {@link #UNKNOWN} or {@link #NEW_ID}
 * @param entries by the name of an owned lookup vindex, the values that get an entry
 * @param removes the owned lookup vindexes that can lose an entry
 */
record RowWrite(Table table, List<String> places, Map<String, Set<String>> entries, Set<String> removes) {
    static final String UNKNOWN = "?";
    /** A row whose key a sequence gives. */
    static final String NEW_ID = "+";

    /** Without {@code hasValues} the plan's literals are made up. */
    static List<RowWrite> allOf(WritePlan plan, boolean hasValues) {
        return switch (plan) {
            case RoutedWrite routed ->
                List.of(new RowWrite(
                        routed.table(), places(routed.table(), routed.routing(), hasValues), Map.of(), Set.of()));
            case FixedWrite fixed ->
                List.of(new RowWrite(fixed.table(), places(fixed.table(), null, hasValues), Map.of(), Set.of()));
            case InsertPlan insert -> List.of(of(insert, hasValues));
            case KeyedWrite keyed ->
                keyed.changes().stream()
                        .map(change -> of(change, keyed.routing(), hasValues))
                        .toList();
            case NextValuesPlan _ -> List.of();
        };
    }

    private static RowWrite of(KeyedWrite.Change change, @Nullable Routing routing, boolean hasValues) {
        Table table = change.target().table();
        Map<String, Set<String>> entries = new HashMap<>();
        for (ColumnVindex owned : table.ownedVindexes()) {
            change.assignments().stream()
                    .filter(set -> owned.indexOf(set.column().name()) == 0)
                    .forEach(set -> entries.put(owned.vindex().name(), Set.of(value(set.value(), hasValues))));
        }
        return new RowWrite(table, places(table, routing, hasValues), entries, Set.copyOf(change.changedLookups()));
    }

    private static RowWrite of(InsertPlan plan, boolean hasValues) {
        Table table = plan.target().table();
        Statement.Insert insert = plan.statement();
        if (table.kind() != Table.Kind.ORDINARY) {
            return new RowWrite(table, places(table, null, hasValues), Map.of(), Set.of());
        }
        if (!(insert.source() instanceof Query.Values values)) {
            return new RowWrite(table, List.of(UNKNOWN, UNKNOWN), Map.of(), Set.of());
        }
        BiFunction<List<Expression>, String, String> cell = (row, column) -> {
            int position = InsertPlan.positionOf(column, insert);
            Expression given = position < 0 || position >= row.size() ? Literal.NULL : row.get(position);
            boolean generated = table.column(column).autoIncrement()
                    || (table.autoIncrement() instanceof TableRule.AutoIncrement auto
                            && auto.column().equalsIgnoreCase(column));
            return generated && InsertPlan.asksForId(given) ? NEW_ID : value(given, hasValues);
        };
        Map<String, Set<String>> entries = new HashMap<>();
        for (ColumnVindex owned : table.ownedVindexes()) {
            entries.put(
                    owned.vindex().name(),
                    values.rows().stream()
                            .map(row -> cell.apply(row, owned.columns().getFirst()))
                            .collect(Collectors.toSet()));
        }
        ColumnVindex key = table.primaryVindex();
        List<String> places = values.rows().stream()
                .map(row -> place(
                        key,
                        key.columns().stream()
                                .map(column -> cell.apply(row, column))
                                .toList()))
                .toList();
        return new RowWrite(table, places, entries, Set.of());
    }

    /** A scatter is one unknown place, since it is reported anyway, and often changes one row. */
    private static List<String> places(Table table, @Nullable Routing routing, boolean hasValues) {
        if (table.kind() != Table.Kind.ORDINARY) {
            return table.shards().stream().map(ShardId::name).toList();
        }
        if (routing == null || !(routing.key() instanceof ShardKey key)) {
            return routing != null && routing.variant() == Routing.Variant.NONE ? List.of() : List.of(UNKNOWN);
        }
        return switch (routing.variant()) {
            case EQUAL_UNIQUE, IN ->
                Lists.cartesianProduct(routing.values()).stream()
                        .limit(1000)
                        .map(tuple -> place(
                                key.vindex(),
                                tuple.stream()
                                        .map(part -> value(part, hasValues))
                                        .toList()))
                        .toList();
            default -> List.of(UNKNOWN, UNKNOWN);
        };
    }

    private static String place(ColumnVindex key, List<String> values) {
        String function = key.vindex() instanceof ComputedVindex computed
                ? computed.type() + computed.params()
                : key.vindex().name();
        return values.contains(UNKNOWN) ? UNKNOWN : values.contains(NEW_ID) ? NEW_ID : function + values;
    }

    private static String value(Expression expression, boolean hasValues) {
        return hasValues && expression instanceof Literal literal ? "=" + literal.value() : UNKNOWN;
    }
}
