package org.shardscope.engine.speed;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.engine.testing.JudgedCluster;
import org.shardscope.engine.wire.ServerAddress;

/**
 * Times the statements of {@code everyday/statements.sql} on 2 shards and on one server. {@code -Deveryday.orders}
 * lists the sizes, and {@code -Deveryday.only} is a regular expression for the statements' names.
 */
final class EverydayBenchmark {
    private static final Pattern VALUE = Pattern.compile("\\{(\\w+)}");
    private static final Duration WARM_UP = Duration.ofSeconds(12);
    private static final Duration TIME_PER_FIGURE = Duration.ofMillis(100);
    private static final int FEWEST_RUNS = 2;
    private static final int ROWS_PER_INSERT = 2_000;
    private static final LocalDate FIRST_DAY = LocalDate.of(2020, 1, 1);
    private static final int ORDERS_PER_DAY = 288;

    private record Work(String name, String sql) {}

    private record Run(long nanos, List<String> answer) {}

    private record Figure(String name, double oneServerMillis, double clusterMillis) {
        double ratio() {
            return clusterMillis / oneServerMillis;
        }
    }

    /** A client that sends a statement as text, or prepares it once on the server and then sends its values. */
    private static final class Client implements AutoCloseable {
        private final Connection connection;
        private final Map<String, PreparedStatement> statements = new HashMap<>();

        Client(ServerAddress to, boolean prepares) throws SQLException {
            connection = DriverManager.getConnection(
                    "jdbc:mysql://%s:%d/%s?sslMode=DISABLED&allowPublicKeyRetrieval=true&emulateUnsupportedPstmts=false&useServerPrepStmts=%b"
                            .formatted(to.host(), to.port(), BenchCluster.KEYSPACE, prepares),
                    to.user(),
                    to.password());
        }

        Run run(String sql, List<Object> values) throws SQLException {
            if (!statements.containsKey(sql)) {
                statements.put(sql, connection.prepareStatement(sql));
            }
            PreparedStatement statement = statements.get(sql);
            for (int i = 0; i < values.size(); i++) {
                statement.setObject(i + 1, values.get(i));
            }
            long start = System.nanoTime();
            boolean hasRows = statement.execute();
            long nanos = System.nanoTime() - start;
            return new Run(
                    nanos, hasRows ? rows(statement.getResultSet()) : List.of("changed " + statement.getUpdateCount()));
        }

        private static List<String> rows(ResultSet result) throws SQLException {
            List<String> rows = new ArrayList<>();
            try (result) {
                while (result.next()) {
                    StringBuilder row = new StringBuilder();
                    for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                        row.append(cell(result, column)).append('|');
                    }
                    rows.add(row.toString());
                }
            }
            return rows;
        }

        /** To a prepared statement a server sends a DOUBLE with more decimals than its column declares. */
        private static String cell(ResultSet result, int column) throws SQLException {
            int scale = result.getMetaData().getScale(column);
            return result.getObject(column) instanceof Double value && scale > 0
                    ? new BigDecimal(value)
                            .setScale(scale, RoundingMode.HALF_EVEN)
                            .toPlainString()
                    : result.getString(column);
        }

        @Override
        public void close() throws SQLException {
            connection.close();
        }
    }

    private final Random random = new Random(1);
    private final List<String> differences = new ArrayList<>();
    private int orders;
    private long newIds;

    @Test
    void besideOneServer(@TempDir Path folder) throws IOException, SQLException {
        Pattern chosen = Pattern.compile(System.getProperty("everyday.only", ""));
        List<Work> works = JudgedCluster.statements("everyday/statements.sql").stream()
                .map(line -> line.split(": ", 2))
                .map(parts -> new Work(parts[0], parts[1]))
                .filter(work -> chosen.matcher(work.name()).find())
                .toList();
        String vschema = JudgedCluster.resource("everyday/vschema.json");
        try (BenchCluster direct = new BenchCluster(folder.resolve("direct"), 1, 0, vschema);
                BenchCluster cluster = new BenchCluster(folder.resolve("cluster"), 2, 0, vschema)) {
            System.out.println(cluster.server());
            List<ServerAddress> sides = List.of(direct.firstServer(), cluster.gateway());
            onBoth(sides, JudgedCluster.statements("everyday/schema.sql").stream());
            for (String size :
                    System.getProperty("everyday.orders", "30000,300000").split(",", -1)) {
                boolean cold = orders == 0;
                growTo(Integer.parseInt(size), sides);
                if (cold) {
                    Duration each = WARM_UP.dividedBy(2L * Math.max(works.size(), 12));
                    measure(works, sides, false, each);
                    measure(works, sides, true, each);
                }
                report(measure(works, sides, false, TIME_PER_FIGURE), measure(works, sides, true, TIME_PER_FIGURE));
            }
        }
        assertThat(differences).isEmpty();
    }

    /** Every table grows in step, so that a customer or an item keeps about ten orders. */
    private void growTo(int size, List<ServerAddress> sides) {
        int before = orders;
        orders = size;
        onBoth(sides, inserts("country", before == 0 ? 0 : 50, 50, id -> "%d, 'Country %d'".formatted(id, id)));
        onBoth(
                sides,
                inserts(
                        "category",
                        before / 100,
                        size / 100,
                        id -> "%d, %s, 'Category %d'".formatted(id, id == 1 ? "null" : (id + 1) / 3, id)));
        onBoth(
                sides,
                inserts(
                        "item",
                        before / 10,
                        size / 10,
                        id -> "%d, %d, 'Item %d', %d.99, %d"
                                .formatted(id, near(id / 10), id, random.nextInt(100), random.nextInt(50))));
        onBoth(
                sides,
                inserts(
                        "cust",
                        before / 10,
                        size / 10,
                        id -> "%d, %d, 'Customer %d', '%s', 0".formatted(id, 1 + id % 50, id, email(id))));
        onBoth(
                sides,
                inserts(
                        "ord",
                        before,
                        size,
                        id -> "%d, %d, %d, %d, %d.%02d, '%s', '%s' + interval %d minute"
                                .formatted(
                                        id,
                                        near(id / 10),
                                        near(id / 10),
                                        1 + random.nextInt(5),
                                        random.nextInt(500),
                                        random.nextInt(100),
                                        List.of("new", "paid", "sent", "returned")
                                                .get(random.nextInt(4)),
                                        FIRST_DAY,
                                        id * (24 * 60 / ORDERS_PER_DAY))));
        onBoth(sides, Stream.of("analyze table category, item, cust, ord"));
    }

    private int near(int id) {
        return Math.max(1, id - random.nextInt(20));
    }

    private static String email(int customer) {
        return "c" + customer + "@example.com";
    }

    private static Stream<String> inserts(String table, int present, int wanted, IntFunction<String> row) {
        return IntStream.iterate(present, done -> done < wanted, done -> done + ROWS_PER_INSERT)
                .mapToObj(done -> IntStream.rangeClosed(done + 1, Math.min(wanted, done + ROWS_PER_INSERT))
                        .mapToObj(row)
                        .collect(Collectors.joining("), (", "insert into " + table + " values (", ")")));
    }

    private static void onBoth(List<ServerAddress> sides, Stream<String> statements) {
        List<String> all = statements.toList();
        sides.parallelStream().forEach(side -> BenchCluster.run(side, all));
    }

    private List<Figure> measure(List<Work> works, List<ServerAddress> sides, boolean prepared, Duration each)
            throws SQLException {
        List<Figure> figures = new ArrayList<>();
        try (Client oneServer = new Client(sides.getFirst(), prepared);
                Client cluster = new Client(sides.getLast(), prepared)) {
            for (Work work : works) {
                String sql = VALUE.matcher(work.sql()).replaceAll("?");
                List<Long> own = new ArrayList<>();
                List<Long> sharded = new ArrayList<>();
                long end = System.nanoTime() + each.toNanos();
                while (own.size() < FEWEST_RUNS || System.nanoTime() < end) {
                    List<Object> values = values(work);
                    Run expected = oneServer.run(sql, values);
                    Run actual = cluster.run(sql, values);
                    own.add(expected.nanos());
                    sharded.add(actual.nanos());
                    if (!comparable(work, expected).equals(comparable(work, actual))) {
                        differences.add("%s with %s: %s, not %s"
                                .formatted(work.name(), values, actual.answer(), expected.answer()));
                    }
                }
                figures.add(new Figure(work.name(), median(own) / 1e6, median(sharded) / 1e6));
            }
        }
        return figures;
    }

    private static List<String> comparable(Work work, Run run) {
        boolean ordered = work.sql().lastIndexOf(" order by ") > work.sql().lastIndexOf(')');
        return ordered ? run.answer() : run.answer().stream().sorted().toList();
    }

    private List<Object> values(Work work) {
        String day = FIRST_DAY
                .plusDays(random.nextInt(Math.max(1, orders / ORDERS_PER_DAY)))
                .toString();
        return VALUE.matcher(work.sql())
                .results()
                .<Object>map(found -> switch (found.group(1)) {
                    case "cust", "item" -> 1 + random.nextInt(orders / 10);
                    case "ord" -> 1 + random.nextInt(orders);
                    case "category" -> 1 + random.nextInt(orders / 100);
                    case "email" -> email(1 + random.nextInt(orders / 10));
                    case "day" -> day;
                    case "new" -> - ++newIds * 100_000_000L;
                    default -> throw new IllegalArgumentException("no values for " + found.group());
                })
                .toList();
    }

    /** Of an even number, the lower of the middle two. */
    private static <T extends Comparable<T>> T median(List<T> values) {
        return values.stream().sorted().toList().get((values.size() - 1) / 2);
    }

    private void report(List<Figure> text, List<Figure> prepared) {
        System.out.printf(
                "%n%-32s %28s   %28s%n", "%,d orders".formatted(orders), "text: one, cluster ms, ratio", "prepared");
        for (int i = 0; i < text.size(); i++) {
            System.out.printf("%-32s %s   %s%n", text.get(i).name(), columns(text.get(i)), columns(prepared.get(i)));
        }
        List<Figure> all = Stream.concat(text.stream(), prepared.stream()).toList();
        Figure worst = Collections.max(all, Comparator.comparingDouble(Figure::ratio));
        System.out.printf(
                "Median %.1f, worst %.1f (%s)%n",
                median(all.stream().map(Figure::ratio).toList()), worst.ratio(), worst.name());
    }

    private static String columns(Figure figure) {
        return "%9.2f %9.2f %8.1f".formatted(figure.oneServerMillis(), figure.clusterMillis(), figure.ratio());
    }
}
