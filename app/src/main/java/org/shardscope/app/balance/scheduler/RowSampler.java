package org.shardscope.app.balance.scheduler;

import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.SqlResult;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.catalog.ColumnValues;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.TableSchema;
import org.shardscope.engine.catalog.TypeFamily;
import org.shardscope.engine.catalog.VindexValue;

/**
 * Samples the sharding keys of one shard's tables. No query reads more than {@code scanLimit} rows, and each is followed
 * by a rest as long as it took.
 *
 * @param session on that shard alone
 */
record RowSampler(SqlSession session, long scanLimit) {
    static final long SCAN_LIMIT = 500_000;

    /** Vitess refuses a result of over 10,000 rows. */
    private static final int WANTED = 4_000;

    private static final int STRATA = 200;
    private static final int MAX_ESTIMATES = 1_500;

    /** The rows whose first primary key column lies between two values, both included. */
    private record Stratum(BigInteger low, BigInteger high, long rows) {}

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
     * very many rows ends up as a part of its own. A part of a few pages is counted, but a larger one is overestimated,
     * so halves only divide their parent's rows between them.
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
        List<Stratum> done = new ArrayList<>();
        String from = "SELECT * FROM " + name + " FORCE INDEX (PRIMARY)";
        for (int asked = 0; !open.isEmpty(); ) {
            Stratum whole = open.remove();
            if (whole.low().equals(whole.high()) || whole.rows() <= total / STRATA || asked >= MAX_ESTIMATES) {
                done.add(whole);
                continue;
            }
            BigInteger middle = whole.low().add(whole.high()).shiftRight(1);
            BigInteger next = middle.add(BigInteger.ONE);
            long below = estimate(from + between(column, whole.low(), middle));
            long above = estimate(from + between(column, next, whole.high()));
            asked += 2;
            long share = Math.round((double) whole.rows() * (double) below / (double) Math.max(1, below + above));
            open.add(new Stratum(whole.low(), middle, share));
            open.add(new Stratum(next, whole.high(), whole.rows() - share));
        }
        return done.stream().filter(stratum -> stratum.rows() > 0).toList();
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
                        .mapToObj(i -> row[i] == null
                                ? VindexValue.NULL
                                : ColumnValues.of(table.column(columns.get(i))).ofCell(row[i]))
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
