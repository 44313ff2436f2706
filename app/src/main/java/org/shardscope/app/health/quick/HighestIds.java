package org.shardscope.app.health.quick;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.shardscope.client.sql.SqlSession.quoteName;

import com.google.common.collect.Lists;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.ClusterSchema;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.sql.TextRows;
import org.shardscope.client.sql.WatchQuery;
import org.shardscope.client.support.FanOut;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.TableRule;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.TypeFamily;

/** The highest value of each id column, from the end of its index on every primary. */
final class HighestIds {
    private static final int TABLES_AT_ONCE = 100;

    /** Up to this many rows, a column with no index is worth a scan. */
    private static final long SMALL = 100_000;

    private HighestIds() {}

    /** The integer column that a sequence or the server numbers. */
    static Optional<Column> column(Table table) {
        return table.columns().stream()
                .filter(column -> table.autoIncrement() instanceof TableRule.AutoIncrement auto
                        ? column.isNamed(auto.column())
                        : column.autoIncrement())
                .filter(column -> TypeFamily.of(column) == TypeFamily.INTEGER)
                .findFirst();
    }

    /** Of tables that have such a column. Those that cannot be read are noted, and left out. */
    static Map<Table, BigInteger> read(List<Table> tables, ClusterFacts facts, CheckOutcome outcome)
            throws ClusterException {
        Map<ShardId, List<Table>> byShard = new LinkedHashMap<>();
        for (Table table : tables) {
            facts.shardsOf(table.keyspace().name())
                    .forEach(shard -> byShard.computeIfAbsent(shard, _ -> new ArrayList<>())
                            .add(table));
        }
        var asked =
                FanOut.ask(byShard.keySet(), shard -> read(shard, requireNonNull(byShard.get(shard)), facts, outcome));
        asked.failures().forEach((shard, failure) -> outcome.notChecked(shard.toString(), Words.reason(failure)));
        Map<Table, BigInteger> highest = new HashMap<>();
        asked.answers().values().forEach(own -> own.forEach((table, id) -> highest.merge(table, id, BigInteger::max)));
        return highest;
    }

    private static Map<Table, BigInteger> read(
            ShardId shard, List<Table> tables, ClusterFacts facts, CheckOutcome outcome) throws ClusterException {
        List<Table> cheap = new ArrayList<>();
        for (Table table : tables) {
            String column = column(table).orElseThrow().name();
            if (ClusterSchema.leadsIndex(table, column)
                    || (facts.figures(shard).get(table.name()) instanceof ClusterFacts.TableFigures figures
                            && figures.rows() <= SMALL)) {
                cheap.add(table);
            } else {
                outcome.notChecked(
                        table.toString(),
                        "No index begins with " + column + ", so its highest value would take a scan.");
            }
        }
        Map<Table, BigInteger> highest = new HashMap<>();
        try (SqlSession session = facts.open(facts.target(shard))) {
            for (List<Table> some : Lists.partition(cheap, TABLES_AT_ONCE)) {
                try {
                    ask(session, some, highest);
                } catch (SqlFailure _) {
                    some.forEach(
                            table -> outcome.attempt(table.toString(), () -> ask(session, List.of(table), highest)));
                }
            }
        }
        return highest;
    }

    private static void ask(SqlSession session, List<Table> tables, Map<Table, BigInteger> highest) throws SqlFailure {
        List<String> row = TextRows.read(
                        session,
                        tables.stream()
                                .map(table -> "(SELECT MAX(%s) FROM %s)"
                                        .formatted(
                                                quoteName(column(table)
                                                        .orElseThrow()
                                                        .name()),
                                                quoteName(table.name())))
                                .collect(joining(", ", "SELECT 0 AS " + WatchQuery.MARK + ", ", " LIMIT 1")))
                .getFirst();
        for (int i = 0; i < tables.size(); i++) {
            highest.put(tables.get(i), row.get(i + 1).isEmpty() ? BigInteger.ZERO : new BigInteger(row.get(i + 1)));
        }
    }
}
