package org.shardscope.engine.speed;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.RoutingRules;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.catalog.schema.SchemaScript;
import org.shardscope.engine.gateway.session.cache.ParseCache;
import org.shardscope.engine.gateway.session.cache.ParsedStatement;
import org.shardscope.engine.gateway.session.cache.PlanCache;
import org.shardscope.engine.plan.Planner;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.testing.Sysbench;
import org.shardscope.engine.wire.ServerAddress;

/** The gateway beside a direct server and beside Vitess, under sysbench. See docs/engine/benchmarks.md. */
@TestMethodOrder(MethodOrderer.MethodName.class)
final class SpeedBenchmark {
    private static final Duration RUN =
            Duration.ofSeconds(Long.parseLong(System.getenv().getOrDefault("SHARDSCOPE_SECONDS", "4")));
    private static final int WARM_UPS = 3;
    private static final int ROUNDS = 5;
    private static final int DOCUMENTS = 100_000;

    @TempDir
    Path folder;

    /** Warms each side, then takes turns. Prints each side's median and its ratio to the first's. */
    private static void compare(String work, Map<String, DoubleSupplier> sides) {
        for (int round = 0; round < WARM_UPS; round++) {
            sides.values().forEach(side -> assertThat(side.getAsDouble()).isPositive());
        }
        Map<String, List<Double>> rates = new LinkedHashMap<>();
        for (int round = 0; round < ROUNDS; round++) {
            sides.forEach((name, side) ->
                    rates.computeIfAbsent(name, _ -> new ArrayList<>()).add(side.getAsDouble()));
        }
        rates.values().forEach(Collections::sort);
        double base = rates.values().iterator().next().get(ROUNDS / 2);
        rates.forEach((name, sorted) -> System.out.printf(
                "%-18s %-26s %8.0f a second (%.0f to %.0f) %6.2fx%n",
                work,
                name,
                sorted.get(ROUNDS / 2),
                sorted.getFirst(),
                sorted.getLast(),
                sorted.get(ROUNDS / 2) / base));
    }

    private static void compareWorkloads(Map<String, Sysbench> others, BenchCluster cluster) {
        others.values().iterator().next().prepare();
        cluster.sysbench().prepare();
        for (String workload : List.of("oltp_point_select", "oltp_read_only", "oltp_read_write")) {
            Map<String, DoubleSupplier> sides = new LinkedHashMap<>();
            others.forEach((name, other) -> sides.put(name, () -> other.run(workload, RUN)));
            for (String mode : workload.endsWith("write") ? List.of("MULTI", "TWOPC") : List.of("TWOPC")) {
                sides.put("Shardscope " + mode, () -> {
                    cluster.run("set global transaction_mode = '" + mode + "'");
                    return cluster.sysbench().run(workload, RUN);
                });
            }
            compare(workload, sides);
        }
    }

    /** The direct server is a tablet's, so that the two sides have the same settings. */
    @Test
    void besideADirectServer() throws IOException {
        try (BenchCluster direct = new BenchCluster(folder.resolve("direct"), 1, 0);
                BenchCluster cluster = new BenchCluster(folder.resolve("cluster"), 2, 0);
                BareRelay relay = new BareRelay(direct.firstServer())) {
            System.out.println(cluster.server());
            compareWorkloads(
                    ImmutableMap.of(
                            "one server",
                            new Sysbench(direct.firstServer()),
                            "a bare relay to it",
                            new Sysbench(relay.address())),
                    cluster);
        }
    }

    /** Its keyspace needs 2 shards with a replica each, and a VSchema that shards {@code sbtest1} by the hash of id. */
    @Test
    @EnabledIfEnvironmentVariable(named = "SHARDSCOPE_VTGATE", matches = ".+")
    @EnabledIfEnvironmentVariable(named = "SHARDSCOPE_SCRATCH_KEYSPACE", matches = ".+")
    void besideVitess() throws IOException {
        HostAndPort vtgate = HostAndPort.fromString(System.getenv("SHARDSCOPE_VTGATE"));
        Sysbench vitess = new Sysbench(new ServerAddress(
                vtgate.getHost(), vtgate.getPort(), "root", "", System.getenv("SHARDSCOPE_SCRATCH_KEYSPACE")));
        try (BenchCluster cluster = new BenchCluster(folder, 2, 1)) {
            System.out.println(cluster.server());
            compareWorkloads(Map.of("Vitess", vitess), cluster);
        } finally {
            vitess.cleanUp();
        }
    }

    @Test
    void documents() throws IOException {
        try (BenchCluster cluster = new BenchCluster(folder, 4, 0)) {
            String generated =
                    "(id bigint primary key, doc text not null, username varchar(30) collate utf8mb4_unicode_ci as (nullif(extractvalue(doc, '/user/username'), '')) stored, unique key (username))";
            cluster.run(
                    "create table plain (id bigint primary key, doc text not null, username varchar(30))",
                    "create table profile_username (username varchar(30) collate utf8mb4_unicode_ci primary key, keyspace_id varbinary(128) not null)",
                    "create table profile " + generated,
                    "create table scattered " + generated);
            for (int first = 1; first <= DOCUMENTS; first += 1000) {
                String rows = IntStream.range(first, first + 1000)
                        .mapToObj(id -> "(" + id + ", '<user><username>user" + id + "</username></user>')")
                        .collect(Collectors.joining(","));
                Stream.of("plain", "profile", "scattered")
                        .forEach(table -> cluster.run("insert into " + table + " (id, doc) values " + rows));
            }
            Function<String, DoubleSupplier> read =
                    query -> () -> cluster.sysbench().runQuery(query, RUN);
            compare(
                    "by primary key",
                    ImmutableMap.of(
                            "a plain table",
                            read.apply("select * from plain where id = %d"),
                            "the document table",
                            read.apply("select * from profile where id = %d")));
            compare(
                    "by username",
                    ImmutableMap.of(
                            "a scatter",
                            read.apply("select * from scattered where username = 'user%d'"),
                            "the lookup vindex",
                            read.apply("select * from profile where username = 'user%d'")));
        }
    }

    @Test
    void growth() throws IOException {
        try (BenchCluster usual = new BenchCluster(folder.resolve("usual"), 2, 0);
                BenchCluster wide = new BenchCluster(folder.resolve("wide"), 16, 0);
                BenchCluster tall = new BenchCluster(folder.resolve("tall"), 2, 0)) {
            Map<String, Sysbench> sizes = new LinkedHashMap<>();
            sizes.put("the usual size", usual.sysbench());
            sizes.put("16 shards", wide.sysbench());
            sizes.put("ten times the rows", tall.sysbench().withRows(1_000_000));
            sizes.values().forEach(Sysbench::prepare);
            sizes.put("1,000 connections", usual.sysbench().withThreads(1000));
            for (String workload : List.of("oltp_point_select", "oltp_read_only")) {
                Map<String, DoubleSupplier> sides = new LinkedHashMap<>();
                sizes.forEach((name, sysbench) -> sides.put(name, () -> sysbench.run(workload, RUN)));
                compare(workload, sides);
            }
        }
    }

    @Test
    void planning() {
        PlanContext context = PlanContext.offline(
                new Catalog(
                        ServerKind.MARIADB,
                        List.of(new Keyspace(
                                "bench",
                                VSchema.parse(BenchCluster.VSCHEMA),
                                List.of("-80", "80-"),
                                SchemaScript.parse(
                                        "create table sbtest1 (id int primary key, c char(120))", Dialect.MARIADB))),
                        RoutingRules.parse("{}")),
                "bench");
        ParseCache parser = new ParseCache();
        PlanCache cache = new PlanCache();
        String[] queries = IntStream.range(0, 100_000)
                .mapToObj(id -> "SELECT c FROM sbtest1 WHERE id=" + id)
                .toArray(String[]::new);
        double[] micros = new double[21];
        for (int round = 0; round < micros.length; round++) {
            long start = System.nanoTime();
            for (String sql : queries) {
                ParsedStatement typed = parser.parse(sql, Dialect.MARIADB);
                Objects.requireNonNull(
                        cache.get(typed, context, Map.of(), _ -> Planner.plan(typed.statement(), sql, context)));
            }
            micros[round] = (System.nanoTime() - start) / 1e3 / queries.length;
        }
        Arrays.sort(micros);
        assertThat(cache.debugVars()).containsEntry("QueryPlanCacheMisses", 1L);
        System.out.printf("Parse a point select, and plan it from the cache: %.2f µs%n", micros[micros.length / 2]);
    }
}
