package org.shardscope.app.balance.scheduler;

import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.SqlResult;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.literal.ColumnValues;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.catalog.vindex.VindexValue;

/**
 * Samples the sharding keys of one shard's tables. A table of over {@code scanLimit} rows is probed, not scanned,
 * and each query is followed by a rest as long as it took.
 *
 * @param session on that shard alone
 */
record RowSampler(SqlSession session, long scanLimit) {
    static final long SCAN_LIMIT = 500_000;

    /** Vitess refuses a result of over 10,000 rows. */
    private static final int WANTED = 4_000;

    private static final int STRATA = 200;
    private static final int MAX_ESTIMATES = 1_500;
    private static final int COUNTED = 20_000;

    /** The rows whose first primary key column lies between two values, both included. */
    private record Stratum(BigInteger low, BigInteger high, long rows) {
        Stratum withRows(long corrected) {
            return new Stratum(low, high, corrected);
        }
    }

    /** Empty if the table is too large to scan, and has no integer at the start of its primary key to probe by. */
    Optional<List<KeyWeight>> sample(Table table) throws ClusterException, InterruptedException {
        String name = SqlSession.quoteName(table.name());
        if (query("SELECT 1 FROM " + name + " LIMIT 1 OFFSET " + scanLimit)
                .rows()
                .isEmpty()) {
            long rows = Long.parseLong(
                    query("SELECT COUNT(*) FROM " + name).column(0).getFirst());
            // The seed makes the same rows give the same proposal.
            String chance = String.format(Locale.ROOT, "RAND(1) < %.9f", (double) WANTED / (double) Math.max(1, rows));
            return Optional.of(keys(table, (rows <= WANTED ? "" : " WHERE " + chance) + " LIMIT " + 2 * WANTED, rows));
        }
        Optional<String> leading = Optional.ofNullable(table.schema()).map(TableSchema::primaryKey).stream()
                .flatMap(key -> key.stream().limit(1))
                .filter(column -> TypeFamily.of(table.column(column)) == TypeFamily.INTEGER)
                .findFirst();
        return leading.isEmpty() ? Optional.empty() : Optional.of(probe(table, SqlSession.quoteName(leading.get())));
    }

    /** Reads a few rows of each part of the primary key, and lets them stand for the part. */
    private List<KeyWeight> probe(Table table, String column) throws ClusterException, InterruptedException {
        List<KeyWeight> keys = new ArrayList<>();
        for (Stratum stratum : strata(table, column)) {
            keys.addAll(keys(
                    table,
                    between(column, stratum.low(), stratum.high()) + " ORDER BY " + column + " LIMIT "
                            + WANTED / STRATA,
                    stratum.rows()));
        }
        return keys;
    }

    /**
     * Halves the fullest part again and again, by the optimizer's estimates, which cost two index dives each. A key with
     * very many rows ends up as a part of its own.
     */
    private List<Stratum> strata(Table table, String column) throws ClusterException, InterruptedException {
        String name = SqlSession.quoteName(table.name());
        SqlResult.Rows ends = query("SELECT MIN(%s), MAX(%s) FROM %s".formatted(column, column, name));
        if (ends.column(0).isEmpty()) {
            return List.of();
        }
        long total = Math.max(scanLimit, estimate("SELECT * FROM " + name));
        PriorityQueue<Stratum> open =
                new PriorityQueue<>(Comparator.comparingLong(Stratum::rows).reversed());
        open.add(new Stratum(
                new BigInteger(ends.column(0).getFirst()),
                new BigInteger(ends.column(1).getFirst()),
                total));
        List<Stratum> parts = new ArrayList<>();
        // With FORCE INDEX, MySQL skips the dives and estimates nothing.
        String from = " FROM " + name + " USE INDEX (PRIMARY)";
        int asked = 0;
        while (!open.isEmpty()) {
            Stratum whole = open.remove();
            if (whole.low().equals(whole.high()) || whole.rows() <= 2 * total / STRATA || asked >= MAX_ESTIMATES) {
                parts.add(whole);
                continue;
            }
            BigInteger middle = whole.low().add(whole.high()).shiftRight(1);
            BigInteger next = middle.add(BigInteger.ONE);
            open.add(new Stratum(
                    whole.low(), middle, estimate("SELECT *" + from + between(column, whole.low(), middle))));
            open.add(
                    new Stratum(next, whole.high(), estimate("SELECT *" + from + between(column, next, whole.high()))));
            asked += 2;
        }
        return corrected(parts, total, part -> from + between(column, part.low(), part.high()));
    }

    /**
     * InnoDB doubles its estimate for a range of many pages, and caps it at half the table. So small parts are counted,
     * large ones are halved, and those at the cap share what is left of the table.
     */
    private List<Stratum> corrected(List<Stratum> parts, long total, Function<Stratum, String> rowsOf)
            throws ClusterException, InterruptedException {
        List<Stratum> corrected = new ArrayList<>();
        List<Stratum> capped = new ArrayList<>();
        for (Stratum part : parts) {
            if (part.rows() < COUNTED) {
                String rows = query("SELECT COUNT(*) FROM (SELECT 1%s LIMIT %d) part"
                                .formatted(rowsOf.apply(part), 2 * COUNTED))
                        .column(0)
                        .getFirst();
                corrected.add(part.withRows(Long.parseLong(rows)));
            } else if (part.rows() * 100 < total * 49) {
                corrected.add(part.withRows(part.rows() / 2));
            } else {
                capped.add(part);
            }
        }
        long left = total - corrected.stream().mapToLong(Stratum::rows).sum();
        capped.forEach(part -> corrected.add(part.withRows(Math.max(total / 4, left / capped.size()))));
        return corrected.stream().filter(part -> part.rows() > 0).toList();
    }

    private static String between(String column, BigInteger low, BigInteger high) {
        return " WHERE %s BETWEEN %s AND %s".formatted(column, low, high);
    }

    private long estimate(String select) throws ClusterException, InterruptedException {
        SqlResult.Rows plan = query("EXPLAIN FORMAT=TRADITIONAL " + select);
        return IntStream.range(0, plan.columns().size())
                .filter(i -> plan.columns().get(i).name().equals("rows"))
                .boxed()
                .flatMap(i -> plan.column(i).stream())
                .mapToLong(Long::parseLong)
                .sum();
    }

    /** The keys of the rows that the clauses choose, which together stand for {@code rows}. */
    private List<KeyWeight> keys(Table table, String clauses, long rows) throws ClusterException, InterruptedException {
        List<String> columns = table.primaryVindex().columns();
        List<List<VindexValue>> read = new ArrayList<>();
        long start = System.nanoTime();
        session.stream(
                "SELECT " + columns.stream().map(SqlSession::quoteName).collect(Collectors.joining(", ")) + " FROM "
                        + SqlSession.quoteName(table.name()) + clauses,
                row -> read.add(IntStream.range(0, row.length)
                        .mapToObj(i -> ColumnValues.ofCell(table.column(columns.get(i)), row[i]))
                        .toList()));
        rest(start);
        return read.stream()
                .flatMap(values -> KeyWeight.of(table, values, (double) rows / read.size()).stream())
                .toList();
    }

    private SqlResult.Rows query(String sql) throws ClusterException, InterruptedException {
        long start = System.nanoTime();
        SqlResult.Rows rows = session.query(sql);
        rest(start);
        return rows;
    }

    private static void rest(long start) throws InterruptedException {
        Thread.sleep(Duration.ofNanos(System.nanoTime() - start));
    }
}
