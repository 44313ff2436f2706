package org.shardscope.engine.reads;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.math.Quantiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.engine.control.Endpoints;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.testing.JudgedCluster;
import org.shardscope.engine.testing.LearnerCluster;
import org.shardscope.engine.testing.Sysbench;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerAddress;
import org.shardscope.engine.wire.ServerConnection;

/** The column store beside the row store, alone and under sysbench. See docs/engine/analytics.md. */
final class AnalyticsBenchmark {
    private static final double SCALE = Double.parseDouble(System.getenv().getOrDefault("SHARDSCOPE_SCALE", "1"));
    private static final Duration PHASE = Duration.ofSeconds(10);
    private static final int ROUNDS = 3;
    private static final List<Integer> REPORTS = List.of(1, 3, 6, 14);
    private static final String SELECTIVE_JOIN = """
            select l_orderkey, l_linenumber, l_quantity, l_extendedprice, count(*), sum(o_totalprice)
            from lineitem join orders on o_orderdate = l_shipdate where l_partkey = 777
            group by l_orderkey, l_linenumber order by l_orderkey, l_linenumber""";

    private LearnerCluster cluster;
    private Sysbench sysbench;
    private int probes;

    /** SHARDSCOPE_DIR keeps the loaded cluster for another run. */
    @Test
    void compare(@TempDir Path temporary) throws IOException {
        Path folder = Files.createDirectories(Optional.ofNullable(System.getenv("SHARDSCOPE_DIR"))
                .map(Path::of)
                .orElse(temporary));
        String vschema = JudgedCluster.resource("tpch/vschema.json").replace("\"tables\": {", """
                "tables": {"sbtest1": {"column_vindexes": [{"column": "id", "name": "hash"}]},
                "probe": {"column_vindexes": [{"column": "id", "name": "hash"}]},""");
        try (LearnerCluster started = new LearnerCluster(folder, vschema, 0)) {
            cluster = started;
            Endpoints.Login login = cluster.cluster().endpoints().mysql();
            sysbench = new Sysbench(new ServerAddress(
                    login.host(), login.port(), login.user(), login.password(), LearnerCluster.KEYSPACE));
            load();
            System.out.printf(
                    "%s, 2 shards, TPC-H at scale %s, %s cores%n",
                    cluster.cluster().serverDescription(),
                    SCALE,
                    Runtime.getRuntime().availableProcessors());
            String parts = System.getenv().getOrDefault("SHARDSCOPE_PARTS", "tpch join delay isolation");
            Map.<String, Runnable>of(
                            "tpch",
                            this::tpch,
                            "join",
                            this::selectiveJoin,
                            "delay",
                            this::delay,
                            "isolation",
                            this::isolation)
                    .entrySet()
                    .stream()
                    .filter(part -> parts.contains(part.getKey()))
                    .sorted(Comparator.comparing(part -> parts.indexOf(part.getKey())))
                    .forEach(part -> part.getValue().run());
        }
    }

    private void load() {
        // The row store gets memory for all its rows, as the column store has.
        for (LocalTablet tablet : cluster.topology().tablets()) {
            try (ServerConnection server = ServerConnection.open(tablet.server().address())) {
                server.update("set global innodb_buffer_pool_size = 2147483648");
                System.out.println("buffer pool, MB: "
                        + server.query("select @@innodb_buffer_pool_size div 1048576")
                                .getFirst()
                                .text(0));
            }
        }
        if (!cluster.rows("show tables").contains("probe")) {
            cluster.topology().learners().remove(LearnerCluster.KEYSPACE);
            Tpch.load(cluster::run, SCALE);
            sysbench.prepare();
            cluster.run(
                    "analyze table region, nation, part, supplier, partsupp, customer, orders, lineitem",
                    "create table probe (id int primary key)");
            cluster.topology().learners().set(LearnerCluster.KEYSPACE, Set.of());
        }
        cluster.run("truncate probe");
        while (cluster.topology().shards().stream()
                .anyMatch(shard ->
                        cluster.topology().learners().status(shard.id()).delay().isEmpty())) {
            LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
        }
    }

    private record Timed(List<String> rows, double millis) {}

    /** The median of some runs. */
    private Timed time(String store, String query, int runs) {
        cluster.run("set store = '" + store + "'");
        double[] millis = new double[runs];
        List<String> rows = List.of();
        for (int run = 0; run < runs; run++) {
            long start = System.nanoTime();
            rows = cluster.rows(query);
            millis[run] = (System.nanoTime() - start) / 1e6;
        }
        return new Timed(rows, Quantiles.median().compute(millis));
    }

    private void tpch() {
        time(
                "row",
                "select count(l_comment), (select count(o_comment) from orders), (select count(ps_comment) from partsupp) from lineitem",
                1);
        System.out.printf("%nquery     row ms  column ms   ratio  chosen%n");
        double logarithms = 0;
        for (int number = 1; number <= Tpch.QUERIES; number++) {
            String query = Tpch.query(number);
            Timed row = time("row", query, 1);
            Timed column = time("column", query, ROUNDS);
            assertThat(column.rows).as("Q%d", number).isEqualTo(row.rows);
            cluster.run("set store = 'auto'");
            System.out.printf(
                    "Q%-4d %10.0f %10.0f %7.1f  %s%n",
                    number, row.millis, column.millis, row.millis / column.millis, chosen(query));
            logarithms += Math.log(row.millis / column.millis);
        }
        System.out.printf(
                "All %d give the same rows. Geometric mean: %.1fx%n",
                Tpch.QUERIES, Math.exp(logarithms / Tpch.QUERIES));
    }

    private String chosen(String query) {
        String plan = cluster.plan(query);
        return plan.contains("\"Mixed\"") ? "both" : plan.contains("\"ColumnStore\"") ? "column" : "row";
    }

    private void selectiveJoin() {
        Timed row = time("row", SELECTIVE_JOIN, ROUNDS);
        Timed column = time("column", SELECTIVE_JOIN, 21);
        Timed both = time("auto", SELECTIVE_JOIN, 21);
        assertThat(both.rows).isNotEmpty().isEqualTo(row.rows).isEqualTo(column.rows);
        System.out.printf(
                "%nSelective join: %.1f ms on %s; the row store takes %.1fx as long, the column store %.1fx%n",
                both.millis, chosen(SELECTIVE_JOIN), row.millis / both.millis, column.millis / both.millis);
    }

    /** From a commit's acknowledgement until a column read has returned its row. */
    private void delay() {
        cluster.run("set store = 'column'");
        var _ = probe(PHASE.multipliedBy(2));
        System.out.printf("%nDelay under oltp_write_only, %s%n", probe(PHASE.multipliedBy(3)));
    }

    private String probe(Duration time) {
        CompletableFuture<Double> writes =
                CompletableFuture.supplyAsync(() -> sysbench.run("oltp_write_only", time), Thread.ofPlatform()::start);
        List<Double> delays = new ArrayList<>();
        List<Double> waits = new ArrayList<>();
        Random pauses = new Random(1);
        while (!writes.isDone()) {
            LockSupport.parkNanos(pauses.nextInt(20_000_000));
            cluster.run("insert into probe values (" + ++probes + ")");
            long start = System.nanoTime();
            if (probes % 2 == 0) {
                assertThat(cluster.rows("select count(*) from probe")).containsExactly(Integer.toString(probes));
                delays.add((System.nanoTime() - start) / 1e6);
            } else {
                Matcher wait = Pattern.compile("\"WaitNs\"\\D+(\\d+)")
                        .matcher(cluster.rows("vexplain trace select count(*) from probe")
                                .getFirst());
                assertThat(wait.find()).isTrue();
                waits.add(Long.parseLong(wait.group(1)) / 1e6);
            }
        }
        return "%.0f transactions/s:%n  until the learners have a commit: %s%n  until a column read has returned it: %s"
                .formatted(writes.join(), spread(waits), spread(delays));
    }

    private static String spread(List<Double> millis) {
        Collections.sort(millis);
        return "median %.0f ms, 99th percentile %.0f ms, most %.0f ms, of %d"
                .formatted(
                        millis.get(millis.size() / 2),
                        millis.get(millis.size() * 99 / 100),
                        millis.getLast(),
                        millis.size());
    }

    private void isolation() {
        Map<String, double[]> figures = new LinkedHashMap<>();
        var _ = sysbench.run("oltp_read_write", PHASE.multipliedBy(3));
        for (int round = 0; round < ROUNDS; round++) {
            int at = round;
            BiConsumer<String, Double> note =
                    (name, figure) -> figures.computeIfAbsent(name, _ -> new double[ROUNDS])[at] = figure;
            time("column", Tpch.query(6), 1);
            pinThreads();
            note.accept("OLTP alone", sysbench.run("oltp_read_write", PHASE));
            for (String store : List.of("column", "row")) {
                CompletableFuture<Double> oltp = CompletableFuture.supplyAsync(
                        () -> sysbench.run("oltp_read_write", PHASE), Thread.ofPlatform()::start);
                note.accept(store + " reports with OLTP", reportsPerSecond(store, oltp));
                note.accept("OLTP with " + store + " reports", oltp.join());
            }
            note.accept(
                    "column reports alone",
                    reportsPerSecond(
                            "column",
                            new CompletableFuture<>().completeOnTimeout(0, PHASE.toMillis(), TimeUnit.MILLISECONDS)));
        }
        Function<String, Double> of = name -> Quantiles.median().compute(figures.get(name));
        System.out.printf("%nThe learners on one core; the servers, the gateway and sysbench on another.%n");
        System.out.printf(
                "oltp_read_write: %.0f transactions/s alone, %.0f%% of that with reports on the learners, %.0f%% with reports on the row store%n",
                of.apply("OLTP alone"),
                100 * of.apply("OLTP with column reports") / of.apply("OLTP alone"),
                100 * of.apply("OLTP with row reports") / of.apply("OLTP alone"));
        System.out.printf(
                "Reports on the learners: %.1f a second alone, %.0f%% of that with OLTP%n",
                of.apply("column reports alone"),
                100 * of.apply("column reports with OLTP") / of.apply("column reports alone"));
    }

    /** Counts whole passes over the reports. What is still running at the end is killed. */
    private double reportsPerSecond(String store, CompletableFuture<?> until) {
        long start = System.nanoTime();
        double rate = 0;
        try (ServerConnection client = cluster.connect()) {
            client.update("set store = '" + store + "'");
            var _ = until.thenRun(() -> {
                try (ServerConnection killer = cluster.connect()) {
                    killer.update("kill " + client.id());
                }
            });
            for (int done = REPORTS.size(); ; done += REPORTS.size()) {
                REPORTS.forEach(number -> client.query(Tpch.query(number)));
                rate = done * 1e9 / (System.nanoTime() - start);
            }
        } catch (SqlError killed) {
            assertThat(until).as(killed.getMessage()).isDone();
            return rate;
        }
    }

    /** Threads and processes inherit their core, so sysbench gets the first. */
    private void pinThreads() {
        cluster.topology()
                .tablets()
                .forEach(tablet ->
                        taskset("-a", "0", Long.toString(tablet.server().pid())));
        try (Stream<Path> threads = Files.list(Path.of("/proc/self/task"))) {
            for (Path thread : threads.toList()) {
                taskset(
                        "--",
                        name(thread).startsWith("learner") ? "1" : "0",
                        thread.getFileName().toString());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String name(Path thread) {
        try {
            return Files.readString(thread.resolve("comm"));
        } catch (IOException ended) {
            return "";
        }
    }

    private static void taskset(String option, String core, String id) {
        try {
            new ProcessBuilder("taskset", "-pc", option, core, id)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start()
                    .onExit()
                    .join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
