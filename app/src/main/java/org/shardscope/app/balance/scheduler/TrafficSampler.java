package org.shardscope.app.balance.scheduler;

import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.shardscope.client.ClusterException;
import org.shardscope.client.plan.LiveQuery;
import org.shardscope.client.plan.QueryActivity;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.literal.ColumnValues;
import org.shardscope.engine.catalog.vindex.VindexValue;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.usage.StatementUsage;
import org.shardscope.engine.plan.usage.TableUse;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.value.SqlError;

/**
 * Samples the keys that a primary is busy with, by looking again and again at what it is running. A statement is seen
 * more often the longer it takes, so the weights are shares of the primary's time.
 */
record TrafficSampler(QueryActivity activity, Catalog catalog, Keyspace keyspace) {
    private static final int LOOKS = 250;
    private static final int ENOUGH = 1_000;
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(20);

    /** Of the statements seen, {@code keyed} named their rows by a sharding key. */
    record Traffic(List<KeyWeight> keys, int seen, int keyed) {}

    Traffic sample(Shard shard, Tablet primary) throws ClusterException, InterruptedException {
        List<KeyWeight> keys = new ArrayList<>();
        int seen = 0;
        int keyed = 0;
        for (int look = 0; look < LOOKS && seen < ENOUGH; look++) {
            for (LiveQuery query : activity.runningOn(shard.id(), primary)) {
                List<KeyWeight> named = keysOf(query.sql());
                keys.addAll(named);
                seen++;
                keyed += named.isEmpty() ? 0 : 1;
            }
            Thread.sleep(BETWEEN_LOOKS);
        }
        return new Traffic(keys, seen, keyed);
    }

    /** The keys that a statement names, with weights that add up to 1. */
    List<KeyWeight> keysOf(String sql) {
        try {
            return switch (Parser.parse(sql)) {
                case Statement.Insert insert -> inserted(insert);
                case Statement statement -> filtered(statement);
            };
        } catch (SqlError e) {
            return List.of();
        }
    }

    private Optional<Table> table(String name) {
        return Optional.ofNullable(keyspace.findTable(name)).filter(KeyWeight::isComputedFor);
    }

    private List<KeyWeight> inserted(Statement.Insert insert) {
        Table table = table(insert.table().name().name()).orElse(null);
        if (table == null || !(insert.source() instanceof Query.Values values)) {
            return List.of();
        }
        List<String> given = (insert.columns().isEmpty()
                        ? table.columns().stream().map(column -> column.name())
                        : insert.columns().stream())
                .map(column -> column.toLowerCase(Locale.ROOT))
                .toList();
        List<Integer> positions = table.primaryVindex().columns().stream()
                .map(column -> given.indexOf(column.toLowerCase(Locale.ROOT)))
                .toList();
        return weigh(
                table,
                values.rows().stream()
                        .filter(row -> positions.stream().allMatch(at -> at >= 0 && at < row.size()))
                        .map(row -> positions.stream().map(row::get).toList())
                        .toList());
    }

    private List<KeyWeight> filtered(Statement statement) {
        return StatementUsage.of(statement, PlanContext.offline(catalog, keyspace.name())).uses().stream()
                .filter(use -> use.table().keyspace().equals(keyspace) && KeyWeight.isComputedFor(use.table()))
                .map(use -> weigh(use.table(), keyValues(use)))
                .filter(keys -> !keys.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    /** A key of several columns counts only where each has one value. */
    private static List<List<Expression>> keyValues(TableUse use) {
        List<List<Expression>> choices = use.table().primaryVindex().columns().stream()
                .map(column -> use.filters().stream()
                        .filter(filter -> filter.column().equalsIgnoreCase(column))
                        .map(filter -> List.<Expression>copyOf(filter.values()))
                        .findFirst()
                        .orElse(List.of()))
                .toList();
        return choices.size() == 1 || choices.stream().allMatch(values -> values.size() == 1)
                ? Lists.cartesianProduct(choices)
                : List.of();
    }

    private static List<KeyWeight> weigh(Table table, List<List<Expression>> rows) {
        List<String> columns = table.primaryVindex().columns();
        List<KeyWeight> keys = new ArrayList<>();
        for (List<Expression> row : rows) {
            List<VindexValue> values = new ArrayList<>();
            for (int i = 0; i < row.size(); i++) {
                if (row.get(i) instanceof Literal literal && literal.kind() != Literal.Kind.NULL) {
                    Optional.ofNullable(ColumnValues.of(table.column(columns.get(i)))
                                    .stored(literal))
                            .ifPresent(values::add);
                }
            }
            if (values.size() == columns.size()) {
                KeyWeight.of(table, values, 1.0 / rows.size()).ifPresent(keys::add);
            }
        }
        return keys;
    }
}
