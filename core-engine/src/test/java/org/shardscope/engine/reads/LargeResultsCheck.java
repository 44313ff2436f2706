package org.shardscope.engine.reads;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.engine.testing.JudgedCluster;

/** Reads ten million rows in several ways. Run it in a small heap, as docs/engine/sql.md says. */
final class LargeResultsCheck {
    private static final long ROWS = 10_000_000;
    private static final String VSCHEMA = """
            {"sharded": true, "vindexes": {"numeric": {"type": "numeric"}},
             "tables": {"big": {"column_vindexes": [{"column": "id", "name": "numeric"}]}, "digit": {"type": "reference"}}}""";

    @Test
    void streamsInBoundedMemory(@TempDir Path folder) throws IOException, SQLException {
        try (JudgedCluster judged = JudgedCluster.start(folder, VSCHEMA);
                Connection connection = judged.connectToGateway();
                Statement statement = connection.createStatement()) {
            load(statement);
            statement.setFetchSize(Integer.MIN_VALUE);
            read(statement, "select n, word from big", false);
            read(statement, "select n, word from big order by n", true);
            // Grouping by text merges ten million groups, and ordering them sorts in the engine.
            read(statement, "select max(n) from big group by word order by 1", true);
        }
    }

    /** The vindex keeps numbers as they are, so each shard can make its own half of the rows. */
    private static void load(Statement statement) throws SQLException {
        statement.execute("create table big (id bigint unsigned primary key, n int, word varchar(12))");
        statement.execute("create table digit (d int primary key)");
        statement.execute("insert into digit values "
                + IntStream.range(0, 100).mapToObj(d -> "(" + d + ")").collect(Collectors.joining(",")));
        for (int millions = 0; millions < ROWS / 1_000_000; millions++) {
            boolean low = millions % 2 == 0;
            statement.execute("use `" + JudgedCluster.KEYSPACE + (low ? ":-80`" : ":80-`"));
            // A multiplier that shares no factor with the count gives each n once, out of order.
            statement.execute("""
                    insert into big select %s + i, i * 7919 %% %d, concat('w', i)
                    from (select %d + a.d * 10000 + b.d * 100 + c.d as i from digit a, digit b, digit c) numbers order by i""".formatted(low ? "0" : "9223372036854775808", ROWS, millions * 1_000_000));
        }
        statement.execute("use " + JudgedCluster.KEYSPACE);
    }

    private static void read(Statement statement, String sql, boolean ordered) throws SQLException {
        long start = System.nanoTime();
        long count = 0;
        long sum = 0;
        long outOfPlace = 0;
        try (ResultSet rows = statement.executeQuery(sql)) {
            for (; rows.next(); count++) {
                sum += rows.getLong(1);
                outOfPlace += ordered && rows.getLong(1) != count ? 1 : 0;
            }
        }
        assertThat(List.of(count, sum, outOfPlace)).as(sql).containsExactly(ROWS, ROWS * (ROWS - 1) / 2, 0L);
        System.out.printf(
                "%.0f s in a heap of %d MB: %s%n",
                (System.nanoTime() - start) / 1e9, Runtime.getRuntime().maxMemory() >> 20, sql);
    }
}
