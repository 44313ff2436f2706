package org.shardscope.app.bulk;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.collation.ScratchServer;
import org.shardscope.app.testing.Connections;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.schema.KeyOrder;
import org.shardscope.client.schema.KeyOrder.Position;
import org.shardscope.client.schema.SchemaInspector;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;

class KeyOrderTest {
    private static final String TABLE = "key_order_test";
    /** A type, and values of it that a careless comparison gets wrong. */
    private static final List<String> CASES = List.of(
            "bigint unsigned|0|9007199254740993|9007199254740992|18446744073709551615",
            "decimal(30,20)|-1|0.10000000000000000001|0.1",
            "float|0.1|1.2345678|1.2345679|-3e38",
            "double|0.1|1e-300|0.30000000000000004|0.3",
            "enum('z','it''s','2','a')|1|2|3|4",
            "set('z','a','m')|0|1|2|7",
            "bit(64)|0|1|48|18446744073709551615",
            "varbinary(4)|''|X'00'|X'FF'|X'61'|X'41'|X'6120'",
            "varchar(4) collate utf8mb4_general_ci|''|'a'|'B'|'é'|'a\\t'|'\\\\'|''''|'😀'",
            "varchar(4) collate latin1_swedish_ci|'Z'|'ä'|'å'|'€'|'a'",
            "varchar(4) collate utf16_bin|'ab'|'A'|'😀'",
            "time(3)|'-838:59:59'|'-00:00:00.001'|'100:00:00'|'20:00:00'",
            "year|0|1901|2000|2155",
            "timestamp(3) null|'2024-10-27 00:30:00.001'|'2024-10-27 00:30:00'|'1970-01-02'",
            "datetime|'1000-01-01'|'2024-02-29 23:59:59'|'9999-12-31'");

    private static ScratchServer server;

    @BeforeAll
    static void start(@TempDir Path folder) throws SqlFailure {
        server = new ScratchServer(folder);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void chunksHoldEveryRowOnceInTheServersOrder() throws SqlFailure {
        walkEveryType(server.session());
    }

    @Test
    void soTheyDoOnAShardOfVitess(@TempDir Path data) throws Exception {
        try (ClusterClient client = Connections.realVitess(data).client()) {
            String keyspace = Connections.scratchKeyspace();
            client.setReadOnly(false);
            String shard = client.topology()
                    .keyspace(keyspace)
                    .orElseThrow()
                    .servingShards()
                    .getFirst()
                    .name();
            try (SqlSession session = client.openSession(keyspace + ":" + shard)) {
                walkEveryType(session);
            }
        }
    }

    private static void walkEveryType(SqlSession session) throws SqlFailure {
        for (String line : CASES) {
            List<String> cells = List.of(line.split("\\|"));
            String type = cells.getFirst();
            session.execute(
                    "CREATE TABLE %s (a %s NOT NULL, b int NOT NULL, c %s, n int, PRIMARY KEY (a, b))"
                            .formatted(TABLE, type.replace(" null", ""), type),
                    0);
            try {
                List<String> rows = new ArrayList<>();
                for (String value : cells.subList(1, cells.size())) {
                    rows.add("(%s, 1, %s, %d)".formatted(value, value, rows.size()));
                    rows.add("(%s, 2, NULL, %d)".formatted(value, rows.size()));
                }
                session.execute("INSERT INTO " + TABLE + " VALUES " + String.join(", ", rows), 0);
                TableStructure table = new SchemaInspector(session).table(TABLE);
                KeyOrder key = KeyOrder.of(table).orElseThrow();
                var nullable = table.column("c").orElseThrow();
                for (KeyOrder order :
                        List.of(key, key.reversed(), key.ledBy(nullable, false), key.ledBy(nullable, true))) {
                    assertWalk(session, order, 1, type);
                    assertWalk(session, order, 3, type);
                }
            } finally {
                session.execute("DROP TABLE " + TABLE, 0);
            }
        }
    }

    private static void assertWalk(SqlSession session, KeyOrder order, int size, String what) throws SqlFailure {
        String select = "SELECT n FROM " + TABLE + " WHERE %s ORDER BY " + order.orderBy();
        List<String> all = session.query(select.formatted("1")).column(0);
        List<String> walked = new ArrayList<>();
        Optional<Position> after = Optional.empty();
        do {
            Optional<Position> last = endOfChunk(order, session, TABLE, after, size);
            List<String> chunk =
                    session.query(select.formatted(order.between(after, last))).column(0);
            assertThat(chunk)
                    .as("%s: %s", what, order.between(after, last))
                    .hasSize(Math.min(size, all.size() - walked.size()));
            walked.addAll(chunk);
            after = last;
        } while (after.isPresent());
        assertThat(walked).as("%s by %s", what, order.orderBy()).isEqualTo(all);
    }

    @Test
    void theHourThatComesTwiceKeepsItsOrder() throws SqlFailure {
        try (SqlSession session = server.open(ScratchServer.DATABASE)) {
            for (String sql : List.of(
                    "INSERT INTO mysql.time_zone VALUES (900, 'N')",
                    "INSERT INTO mysql.time_zone_name VALUES ('Autumn', 900)",
                    "INSERT INTO mysql.time_zone_transition_type VALUES (900, 0, 7200, 1, 'S'), (900, 1, 3600, 0, 'W')",
                    "INSERT INTO mysql.time_zone_transition VALUES (900, 1711846800, 0), (900, 1729990800, 1)",
                    "CREATE TABLE " + TABLE + " (a timestamp NOT NULL PRIMARY KEY, n int)",
                    "SET time_zone = '+00:00'",
                    "INSERT INTO " + TABLE + " VALUES ('2024-10-26 12:00', 1), ('2024-10-27 00:10', 2),"
                            + " ('2024-10-27 00:50', 3), ('2024-10-27 01:10', 4), ('2024-10-27 01:30', 5), ('2024-10-28', 6)",
                    "SET time_zone = 'Autumn'")) {
                session.execute(sql, 0);
            }
            KeyOrder order =
                    KeyOrder.of(new SchemaInspector(session).table(TABLE)).orElseThrow();
            assertWalk(session, order, 1, "timestamp");
            assertWalk(session, order.reversed(), 1, "timestamp");
        } finally {
            server.run("DROP TABLE IF EXISTS " + TABLE);
        }
    }

    @Test
    void aChunkReadsOnlyItsRangeOfTheIndex() throws SqlFailure {
        SqlSession session = server.session();
        server.run(
                "CREATE TABLE wide (e enum('z','y','x'), s varchar(9) collate latin1_swedish_ci, n int, PRIMARY KEY (e, s, n))",
                "INSERT INTO wide WITH RECURSIVE r(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM r WHERE i < 899)"
                        + " SELECT 1 + i % 3, CONCAT('ä', i % 7), i * 10 + j FROM r, (SELECT i AS j FROM r WHERE i < 10) ten",
                "ANALYZE TABLE wide");
        KeyOrder key = KeyOrder.of(new SchemaInspector(session).table("wide")).orElseThrow();
        for (KeyOrder order : List.of(key, key.reversed())) {
            Optional<Position> middle = endOfChunk(order, session, "wide", Optional.empty(), 4500);
            server.run("FLUSH STATUS");
            Optional<Position> last = endOfChunk(order, session, "wide", middle, 100);
            assertThat(session.query("SELECT COUNT(*) FROM wide WHERE " + order.between(middle, last))
                            .column(0))
                    .containsExactly("100");
            assertThat(session.query("SHOW SESSION STATUS LIKE 'Handler_read%'").column(1).stream()
                            .mapToLong(Long::parseLong)
                            .sum())
                    .isLessThan(300);
        }
    }

    private static Optional<Position> endOfChunk(
            KeyOrder order, SqlSession session, String table, Optional<Position> after, int rows) throws SqlFailure {
        List<Position> found = new ArrayList<>();
        session.stream(
                "SELECT %s FROM %s WHERE %s ORDER BY %s LIMIT 1 OFFSET %s"
                        .formatted(
                                order.selected(),
                                table,
                                order.between(after, Optional.empty()),
                                order.orderBy(),
                                rows - 1),
                row -> found.add(order.read(row, 0)));
        return found.stream().findFirst();
    }
}
