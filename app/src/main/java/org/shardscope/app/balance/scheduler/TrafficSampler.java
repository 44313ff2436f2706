package org.shardscope.app.balance.scheduler;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.plan.LiveQuery;
import org.shardscope.client.plan.QueryActivity;
import org.shardscope.client.support.ClusterException;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.engine.catalog.ColumnValues;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.VindexValue;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.InList;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.value.SqlError;

/**
 * Samples the keys that a primary is busy with, by looking again and again at what it is running. A statement is seen
 * more often the longer it takes, so the weights are shares of the primary's time.
 */
record TrafficSampler(QueryActivity activity, Keyspace keyspace) {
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
                case Statement.Update update -> filtered(update, update.where());
                case Statement.Delete delete -> filtered(delete, delete.where());
                case Query.Select select -> filtered(select, select.where());
                default -> List.of();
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

    private List<KeyWeight> filtered(Statement statement, @Nullable Expression where) {
        for (TableExpression.Table named : Rewriter.find(statement, TableExpression.Table.class)) {
            Table table = table(named.name().name()).orElse(null);
            if (table != null) {
                List<List<Expression>> choices = table.primaryVindex().columns().stream()
                        .map(column -> valuesOf(named.visibleName(), column, where))
                        .toList();
                List<List<Expression>> rows = choices.size() == 1
                        ? choices.getFirst().stream().map(List::of).toList()
                        : choices.stream().allMatch(values -> values.size() == 1)
                                ? List.of(choices.stream().map(List::getFirst).toList())
                                : List.of();
                List<KeyWeight> keys = weigh(table, rows);
                if (!keys.isEmpty()) {
                    return keys;
                }
            }
        }
        return List.of();
    }

    private static List<Expression> valuesOf(String alias, String name, @Nullable Expression where) {
        Predicate<Expression> isKey = operand -> operand instanceof Column column
                && column.name().equalsIgnoreCase(name)
                && (column.table() == null || alias.equals(column.table()));
        for (Expression condition : Expressions.conjuncts(where)) {
            if (condition instanceof InList in && !in.negated() && isKey.test(in.operand())) {
                return in.values();
            }
            if (condition instanceof Binary binary
                    && binary.operator() == Operator.EQUAL
                    && binary.children().stream().anyMatch(isKey)
                    && binary.children().stream().anyMatch(Literal.class::isInstance)) {
                return binary.children().stream().filter(isKey.negate()).toList();
            }
        }
        return List.of();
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
