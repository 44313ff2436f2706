package org.shardscope.app.advise.search;

import static org.shardscope.client.sql.SqlSession.quoteName;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.advise.routing.AdvisedSchema;
import org.shardscope.app.advise.routing.Statements;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.catalog.schema.TypeFamily;

/**
 * Reads a few thousand rows of a table, and never scans a large one. The first rows of a table would not do: they come
 * in key order, and so all belong to the first tenants.
 */
public final class DataSampler {
    private static final int ROWS = 4000;
    private static final int PROBES = 200;

    private final SqlSession session;
    private final AdvisedSchema database;

    public DataSampler(SqlSession session, AdvisedSchema database) {
        this.session = session;
        this.database = database;
    }

    public DataSample sample(String table, List<String> columns) throws SqlFailure {
        String from = " FROM " + quoteName(table);
        long rows = Long.parseLong(session.query(
                        "SELECT COUNT(*) FROM (SELECT 1" + from + " LIMIT " + (DataSample.SMALL_TABLE_ROWS + 1) + ") t")
                .column(0)
                .getFirst());
        boolean large = rows > DataSample.SMALL_TABLE_ROWS;
        List<List<@Nullable String>> sampled = List.of();
        if (rows > 0 && !columns.isEmpty()) {
            String select =
                    "SELECT " + columns.stream().map(SqlSession::quoteName).collect(Collectors.joining(", ")) + from;
            sampled = large
                    ? probe(table, select)
                    : session.query(select + " WHERE RAND() < "
                                    + BigDecimal.valueOf((double) ROWS / rows).toPlainString())
                            .rows();
        }
        Map<String, DataSample.Spread> spreads = new HashMap<>();
        for (int i = 0; i < columns.size() && !sampled.isEmpty(); i++) {
            spreads.put(columns.get(i), spread(sampled, i));
        }
        return new DataSample(Math.min(rows, DataSample.SMALL_TABLE_ROWS), large, spreads);
    }

    /** The lowest id above those in use, if the table has an AUTO_INCREMENT column and a row. */
    public Optional<BigInteger> nextId(TableSchema table) throws SqlFailure {
        for (var column : table.columns()) {
            // Any other column could be read only by a scan.
            if (column.autoIncrement()
                    && TypeFamily.of(column) == TypeFamily.INTEGER
                    && table.keys().stream()
                            .anyMatch(key -> column.isNamed(key.columns().getFirst()))) {
                String highest = session.query(
                                "SELECT MAX(%s) FROM %s".formatted(quoteName(column.name()), quoteName(table.name())))
                        .rows()
                        .getFirst()
                        .getFirst();
                return Optional.ofNullable(highest).map(id -> new BigInteger(id).add(BigInteger.ONE));
            }
        }
        return Optional.empty();
    }

    /** Short runs of rows from random places of the primary key. None if that does not start with an integer. */
    private List<List<@Nullable String>> probe(String table, String select) throws SqlFailure {
        List<String> primaryKey = database.table(table).primaryKey();
        if (primaryKey.isEmpty()
                || database.column(table, primaryKey.getFirst())
                        .filter(column -> TypeFamily.of(column) == TypeFamily.INTEGER)
                        .isEmpty()) {
            return List.of();
        }
        String key = quoteName(primaryKey.getFirst());
        var range = session.query("SELECT MIN(" + key + "), MAX(" + key + ") FROM " + quoteName(table));
        BigInteger low = new BigInteger(range.column(0).getFirst());
        BigDecimal span = new BigDecimal(
                new BigInteger(range.column(1).getFirst()).subtract(low).add(BigInteger.ONE));
        SplittableRandom random = new SplittableRandom(1);
        List<List<@Nullable String>> rows = new ArrayList<>();
        for (int probe = 0; probe < PROBES; probe++) {
            Statements.stopIfCancelled();
            BigInteger start = low.add(span.multiply(BigDecimal.valueOf((probe + random.nextDouble()) / PROBES))
                    .toBigInteger());
            rows.addAll(session.query(
                            "%s WHERE %s >= %s ORDER BY %s LIMIT %s".formatted(select, key, start, key, ROWS / PROBES))
                    .rows());
        }
        return rows;
    }

    /** NULL counts as a value, since all such rows go to one shard. */
    private static DataSample.Spread spread(List<List<@Nullable String>> rows, int column) {
        Map<String, Integer> counts = new HashMap<>();
        for (List<@Nullable String> row : rows) {
            counts.merge(String.valueOf(row.get(column)).toLowerCase(Locale.ROOT), 1, Integer::sum);
        }
        return new DataSample.Spread(
                rows.size(), counts.size(), (double) Collections.max(counts.values()) / rows.size());
    }
}
