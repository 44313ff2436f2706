package org.shardscope.engine.speed;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.engine.testing.JudgedCluster;
import org.shardscope.engine.wire.ServerConnection;

/** Times what the gateway keeps up besides the rows, on 2 shards and on one server: lookups, keys and its catalog. */
final class UpkeepBenchmark {
    private static final int WARM_UPS = 4;
    private static final int ROUNDS = 5;

    private ServerConnection oneServer;
    private ServerConnection sharded;
    private int lastId;
    private int tables;

    @Test
    void besideOneServer(@TempDir Path folder) throws IOException {
        String vschema = JudgedCluster.resource("everyday/vschema.json");
        try (BenchCluster direct = new BenchCluster(folder.resolve("direct"), 1, 0, vschema);
                BenchCluster cluster = new BenchCluster(folder.resolve("cluster"), 2, 0, vschema);
                ServerConnection first = ServerConnection.open(direct.firstServer());
                ServerConnection second = ServerConnection.open(cluster.gateway())) {
            oneServer = first;
            sharded = second;
            System.out.println(cluster.server());
            JudgedCluster.statements("everyday/schema.sql").forEach(this::onBoth);
            for (int rows : List.of(2_000, 20_000)) {
                bulkWrites(rows);
            }
            for (int among : List.of(300, Integer.getInteger("upkeep.tables", 2_000))) {
                while (tables < among) {
                    onBoth(newTable());
                }
                compare("CREATE TABLE among %,d".formatted(among), _ -> newTable());
            }
        }
    }

    private void bulkWrites(int rows) {
        String customer = "(%1$d, 1, 'Customer %1$d', 'c%1$d@example.com', 0)";
        compare("%,d rows into a lookup's owner".formatted(rows), _ -> insert("cust", customer, rows, 0));
        compare(
                "%,d upserted there, half of them new".formatted(rows),
                _ -> insert("cust", customer, rows, rows / 2) + " on duplicate key update visits = visits + 1");
        compare(
                "%,d rows under a key that spans shards".formatted(rows),
                _ -> insert("ord", "(%1$d, %1$d, 1, 1, 9.99, 'new', '2020-01-01')", rows, 0));
    }

    private String insert(String table, String row, int rows, int repeated) {
        lastId += rows - repeated;
        return IntStream.rangeClosed(lastId - rows + 1, lastId)
                .mapToObj(row::formatted)
                .collect(joining(",", "insert into " + table + " values ", ""));
    }

    private String newTable() {
        return "create table t%d (id int primary key, name varchar(40))".formatted(++tables);
    }

    /** Returns the nanoseconds that each side took. */
    private long[] onBoth(String sql) {
        long start = System.nanoTime();
        long expected = oneServer.update(sql).affectedRows();
        long between = System.nanoTime();
        assertThat(sharded.update(sql).affectedRows()).isEqualTo(expected);
        return new long[] {between - start, System.nanoTime() - between};
    }

    private void compare(String work, IntFunction<String> statement) {
        List<long[]> rounds = IntStream.range(0, WARM_UPS + ROUNDS)
                .mapToObj(statement)
                .map(this::onBoth)
                .toList()
                .subList(WARM_UPS, WARM_UPS + ROUNDS);
        double[] millis = new double[2];
        Arrays.setAll(
                millis,
                side -> rounds.stream().mapToLong(round -> round[side]).sorted().toArray()[ROUNDS / 2] / 1e6);
        System.out.printf("%-45s %8.1f ms %8.1f ms %5.1fx%n", work, millis[0], millis[1], millis[1] / millis[0]);
    }
}
