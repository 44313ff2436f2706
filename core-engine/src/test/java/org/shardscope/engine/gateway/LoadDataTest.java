package org.shardscope.engine.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.shardscope.engine.value.SqlText;
import org.shardscope.engine.wire.ServerAddress;

@ExtendWith(TestCluster.Shared.class)
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
final class LoadDataTest {
    private static final String ALLOWED = "allowLoadLocalInfile=true";
    private static final String CSV = "INTO TABLE t FIELDS TERMINATED BY ',' ";

    private final TestCluster cluster;
    private final Path file;

    LoadDataTest(TestCluster cluster, @TempDir Path folder) {
        this.cluster = cluster;
        file = folder.resolve("rows");
        cluster.create(
                "t",
                "(id INT PRIMARY KEY, s VARCHAR(12), n INT DEFAULT 7, b VARBINARY(9))",
                "INSERT INTO t VALUES (8, 'old', 0, NULL)");
        try (Client judge = new Client(cluster.judgeAddress())) {
            judge.run("SET GLOBAL local_infile = ON");
        }
    }

    static Stream<Arguments> files() {
        return Stream.of(
                Arguments.of("INTO TABLE t", "1\té😀\t\\N\t\\0\udcff\n4\ta\\tb\\\nc\\\\\t5\tNULL\n8\tduplicate\t1\t\n"),
                Arguments.of("INTO TABLE t CHARSET binary", "1\té😀\t\\N\t\\0\udcff\n4\ta\\tb\\\nc\t5\tNULL\n"),
                Arguments.of("REPLACE INTO TABLE t", "8\tnew\t1\t\n4\ta\t2\t\n4\tb\t3\tlast"),
                Arguments.of("REPLACE INTO TABLE t", "1\ta\t1\t\n4\tshort\n"),
                Arguments.of("REPLACE INTO TABLE t", "1\ta\t1\t\n4\tb\tno number\t\n"),
                Arguments.of("IGNORE " + CSV, "1,few\n4,a,2,b,many\n2,far too long a text,2x,\n6\n3,"),
                Arguments.of(
                        CSV + "OPTIONALLY ENCLOSED BY '\"' ESCAPED BY '' LINES TERMINATED BY '\\r\\n' IGNORE 1 LINES",
                        "id,s,n,b\r\n1,\"a,\"\"b\"\"\r\n\",NULL,\"NULL\"\r\n\"4\",x\"y,3,\\N\r\n6,\"a\"b\",1,\"open"),
                Arguments.of(CSV + "ENCLOSED BY '\"' ESCAPED BY '\"'", "1,\"a\"\"n\",1,\"\"\n4,\"n\",2,x\n"),
                Arguments.of(
                        "INTO TABLE t COLUMNS TERMINATED BY '||' LINES STARTING BY '>>' TERMINATED BY x'1e' (s, id)",
                        "junk>>a|b||1\036no prefix\036>>c||4\036"),
                Arguments.of(CSV + "LINES TERMINATED BY ',' IGNORE 1 ROWS (id, s)", "id,s,1,a,4,b"),
                Arguments.of("INTO TABLE t CHARACTER SET latin1 (id, s, b)", "1\t\udce9\t\udce9\n4\tplain\t\n"),
                Arguments.of(
                        CSV + "(@a, s, @skip, @B) SET id = @a * 2, n = LENGTH(s) + @b",
                        "2,ab,x,1\n1,c,y,\\N\n3,d,z,4\n"),
                Arguments.of(CSV + "(id, s, n) SET s = UPPER(s), n = n + 1, b = s", "1,a,1.6\n4,b,2\n"),
                Arguments.of(CSV + "(id, @a) SET n = (SELECT @a + 1), s = DEFAULT", "1,1\n4,2\n"),
                Arguments.of(
                        "INTO TABLE t FIELDS TERMINATED BY '' (id, n, s)",
                        "          1          2ab\n          4          5\n"),
                Arguments.of(CSV + "(id, nothing)", "1,1\n"),
                Arguments.of(CSV + "ENCLOSED BY 'ab'", "1\n"),
                Arguments.of("INTO TABLE missing", "1\n"),
                Arguments.of("INTO TABLE t", ""));
    }

    @ParameterizedTest
    @MethodSource("files")
    void loadsWhatOneServerDoes(String clauses, String content) throws Exception {
        Files.write(file, SqlText.encode(content));
        assertThat(load(cluster.address(), clauses)).isEqualTo(load(cluster.judgeAddress(), clauses));
    }

    @Test
    void generatedIdsAndTheClockSpanTheBatches() throws Exception {
        cluster.create("t", "(id INT AUTO_INCREMENT PRIMARY KEY, n INT, at DATETIME(6) DEFAULT NOW(6))");
        Files.write(file, IntStream.range(0, 4_500).mapToObj(Integer::toString).toList());
        try (Connection connection = TestCluster.jdbc(cluster.address(), ALLOWED);
                Statement session = connection.createStatement()) {
            assertThat(session.executeUpdate(sql("INTO TABLE t (n)"))).isEqualTo(4_500);
            assertThat(rows(
                            session,
                            "SELECT LAST_INSERT_ID(), COUNT(DISTINCT at), SUM(id = n + 1), NOW(6) > MAX(at) FROM t"))
                    .containsExactly("1|1|4500|1");
        }
    }

    @Test
    void aLateFailureTakesBackTheLoadAndNothingElse() throws Exception {
        Files.write(
                file,
                IntStream.range(10, 9_000)
                        .mapToObj(id -> id + "\t" + (id == 4_500 ? "bad" : id))
                        .toList());
        try (Connection connection = TestCluster.jdbc(cluster.address(), ALLOWED);
                Statement session = connection.createStatement()) {
            for (String before : List.of("DO 0", "BEGIN")) {
                session.execute(before);
                session.execute("UPDATE t SET n = n + 1");
                assertThatThrownBy(() -> session.execute(sql("REPLACE INTO TABLE t (id, n)")))
                        .hasMessageContaining("'bad'");
            }
            session.execute("COMMIT");
            assertThat(rows(session, "SELECT id, n FROM t")).containsExactly("8|2");
        }
    }

    @Test
    void readsNoFileButOneThatTheClientOffers() {
        try (Client client = cluster.connect()) {
            assertThat(client.failure(sql("INTO TABLE t"))).hasMessageContaining("local-infile");
            assertThat(client.failure(sql("INTO TABLE t").replace("LOCAL ", "")).code())
                    .isEqualTo(1235);
        }
    }

    private String sql(String clauses) {
        return "/* app */ LOAD DATA LOCAL INFILE '" + file + "' " + clauses;
    }

    private List<String> load(ServerAddress address, String clauses) throws SQLException {
        try (Connection connection = TestCluster.jdbc(address, ALLOWED);
                Statement session = connection.createStatement()) {
            List<String> seen = new ArrayList<>();
            try {
                seen.add(session.executeUpdate(sql(clauses)) + " affected");
                seen.addAll(rows(session, "SELECT @@warning_count, @a, @b"));
            } catch (SQLException e) {
                seen.add("error " + e.getErrorCode());
            }
            seen.addAll(rows(session, "SELECT id, s, n, HEX(b) FROM t ORDER BY id"));
            return seen;
        }
    }

    private static List<String> rows(Statement session, String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (ResultSet result = session.executeQuery(sql)) {
            while (result.next()) {
                StringJoiner row = new StringJoiner("|");
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(result.getString(i));
                }
                rows.add(row.toString());
            }
        }
        return rows;
    }
}
