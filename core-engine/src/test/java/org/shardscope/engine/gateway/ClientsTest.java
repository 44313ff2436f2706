package org.shardscope.engine.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.protocol.ServerSessionStateController;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardscope.engine.gateway.protocol.GatewayTls;
import org.shardscope.engine.wire.ServerAddress;

@ExtendWith(TestCluster.Shared.class)
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
final class ClientsTest {
    private final TestCluster cluster;

    ClientsTest(TestCluster cluster) {
        this.cluster = cluster;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "useServerPrepStmts=true&emulateUnsupportedPstmts=false",
                "useServerPrepStmts=false",
                "useCursorFetch=true&defaultFetchSize=1"
            })
    void preparedStatementsCarryEveryType(String options) throws SQLException {
        cluster.create(
                "t",
                "(id BIGINT UNSIGNED PRIMARY KEY, i TINYINT, d DECIMAL(20,4), f DOUBLE, s TEXT, b BLOB, dt DATETIME(6), day DATE, tm TIME(3), n INT)");
        assertThat(roundTrip(cluster.address(), options))
                .hasSize(2)
                .isEqualTo(roundTrip(cluster.judgeAddress(), options));
    }

    /** Some drivers choose by these reports the character set in which they write. */
    @Test
    void aDriverIsToldOfChangesToItsSession() throws SQLException {
        assertThat(reportedChanges(cluster.address()))
                .contains("character_set_client=latin1")
                .isEqualTo(reportedChanges(cluster.judgeAddress()));
    }

    private static List<String> reportedChanges(ServerAddress address) throws SQLException {
        List<String> reported = new ArrayList<>();
        try (Connection connection = TestCluster.jdbc(address, "trackSessionState=true");
                var statement = connection.createStatement()) {
            for (String sql : List.of(
                    "SET character_set_client = latin1",
                    "SET time_zone = '+01:00', sql_mode = ''",
                    "SET autocommit = 0",
                    "USE bank")) {
                statement.execute(sql);
                connection
                        .unwrap(JdbcConnection.class)
                        .getServerSessionStateController()
                        .getSessionStateChanges()
                        .getSessionStateChangesList()
                        .stream()
                        .filter(change -> change.getType() <= ServerSessionStateController.SESSION_TRACK_SCHEMA)
                        .forEach(change -> reported.add(String.join("=", change.getValues())));
            }
        }
        return reported;
    }

    private static List<List<String>> roundTrip(ServerAddress address, String options) throws SQLException {
        try (Connection connection = TestCluster.jdbc(address, options);
                PreparedStatement insert =
                        connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
                PreparedStatement select = connection.prepareStatement(
                        "SELECT t.*, HEX(b), id + ? FROM t WHERE id > ? ORDER BY id LIMIT ?")) {
            for (long id : new long[] {1, 4}) {
                Object[] values = {
                    id,
                    (byte) -5,
                    new BigDecimal("-12.5000"),
                    1e-300,
                    "it's \\ 😀",
                    null,
                    LocalDateTime.of(2024, 2, 29, 1, 2, 3, 4000),
                    LocalDate.of(999, 1, 2),
                    LocalTime.of(23, 59, 1, 120_000_000),
                    null
                };
                for (int i = 0; i < values.length; i++) {
                    insert.setObject(i + 1, values[i]);
                }
                insert.setBinaryStream(6, new ByteArrayInputStream(new byte[] {0, -1, '\'', '\\', -61}));
                assertThat(insert.executeUpdate()).isEqualTo(1);
            }
            for (int i = 1; i <= 3; i++) {
                select.setInt(i, i == 2 ? 0 : 5);
            }
            return rows(select.executeQuery());
        }
    }

    @Test
    void parametersActAsOnOneServer() throws SQLException {
        cluster.create(
                "t",
                "(id INT PRIMARY KEY, d DECIMAL(10,2))",
                "INSERT INTO t VALUES (1, 1.1), (2, 2), (4, 4.25), (6, NULL)");
        assertThat(parameterOutcomes(cluster.address())).isEqualTo(parameterOutcomes(cluster.judgeAddress()));
        cluster.assertAsOneServer("""
                PREPARE page FROM 'SELECT id FROM t ORDER BY id LIMIT ? OFFSET ?'
                SET @text = '2', @fraction = 1.6, @negative = -1, @one = 1
                EXECUTE page USING @text, @one
                EXECUTE page USING @one, @fraction
                EXECUTE page USING @negative, @one
                EXECUTE page USING @unset, @one
                PREPARE raise FROM 'UPDATE t SET d = d * ? WHERE id > ?'
                EXECUTE raise USING @text, @text
                PREPARE total FROM 'SELECT SUM(d) * ?, MAX(id) + ? FROM t'
                EXECUTE total USING @text, @text""");
    }

    private static List<String> parameterOutcomes(ServerAddress address) throws SQLException {
        List<String> outcomes = new ArrayList<>();
        try (Connection connection =
                TestCluster.jdbc(address, "useServerPrepStmts=true&emulateUnsupportedPstmts=false")) {
            for (String sql : List.of(
                    "SELECT id FROM t ORDER BY id LIMIT ?",
                    "SELECT id FROM t ORDER BY id LIMIT ?, 1",
                    "SELECT id FROM t WHERE d <=> ?",
                    "SELECT d * ? FROM t ORDER BY id",
                    "SELECT id + ? FROM t ORDER BY id",
                    "SELECT SUM(d) - ? FROM t")) {
                for (Object value : Arrays.asList(null, "3", "2.6", 2.0, 2.6, 2)) {
                    try (PreparedStatement statement = connection.prepareStatement(sql)) {
                        statement.setObject(1, value);
                        outcomes.add(sql + " with " + value + ": " + rows(statement.executeQuery()));
                    } catch (SQLException e) {
                        outcomes.add(sql + " with " + value + ": error " + e.getErrorCode());
                    }
                }
            }
        }
        return outcomes;
    }

    @Test
    void djangoGetsItsFirstRowsAndItsMeasuredPlans() {
        cluster.create("t", "(id INT PRIMARY KEY, v INT)", "INSERT INTO t VALUES (4, 0), (5, 0), (6, 0), (9, 0)");
        cluster.assertAsOneServer("SELECT t.id, v FROM t LIMIT 1\nSELECT * FROM t AS a LIMIT 1, 2");
        String analyze = cluster.isMariaDb() ? "/* app */ ANALYZE FORMAT=JSON " : "EXPLAIN ANALYZE ";
        try (Client client = cluster.connect()) {
            assertThat(client.rows(analyze + "SELECT * FROM t WHERE v = 0"))
                    .hasSize(2)
                    .allMatch(report -> report.contains("loops"));
            assertThat(client.failure(analyze + "SELECT * FROM t a, t b").code())
                    .isEqualTo(1235);
            assertThat(client.failure(analyze + "DELETE FROM t").code()).isEqualTo(1235);
        }
    }

    @Test
    void multiStatementsStopAtTheFirstError() throws SQLException {
        cluster.create("t", "(id INT PRIMARY KEY, v TEXT)");
        try (Connection connection = TestCluster.jdbc(cluster.address(), "allowMultiQueries=true");
                Statement statement = connection.createStatement()) {
            assertThat(statement.execute("INSERT INTO t VALUES (1, ';'), (4, ';'); SELECT COUNT(*) FROM t;"))
                    .isFalse();
            assertThat(statement.getUpdateCount()).isEqualTo(2);
            assertThat(statement.getMoreResults()).isTrue();
            assertThat(rows(statement.getResultSet())).containsExactly(List.of("COUNT(*)=2"));
            assertThatThrownBy(() -> statement.execute("DELETE FROM t WHERE id = 1; nonsense; DELETE FROM t"))
                    .hasMessageContaining("syntax");
            assertThat(rows(statement.executeQuery("SELECT id FROM t"))).containsExactly(List.of("id=4"));
        }
        try (Client single = cluster.connect()) {
            assertThat(single.failure("SELECT 1; DELETE FROM t").code()).isEqualTo(1064);
        }
    }

    @ParameterizedTest
    @CsvSource({"false, 2", "true, 0"})
    void anUpdateReportsFoundOrChangedRows(boolean useAffectedRows, int expected) throws SQLException {
        cluster.create("t", "(id INT PRIMARY KEY, v INT)", "INSERT INTO t VALUES (1, 0), (4, 0)");
        try (Connection connection = TestCluster.jdbc(cluster.address(), "useAffectedRows=" + useAffectedRows);
                Statement statement = connection.createStatement()) {
            assertThat(statement.executeUpdate("UPDATE t SET v = 0")).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "defaultAuthenticationPlugin=mysql_native_password",
                "defaultAuthenticationPlugin=caching_sha2_password",
                "sslMode=REQUIRED"
            })
    void logsInOnlyWithThePassword(String options) throws SQLException {
        // Connector/J takes MariaDB for MySQL 5.5.5, and then misreads this method's packets.
        assumeTrue(!cluster.isMariaDb() || !options.contains("sha2"));
        ServerAddress good = cluster.address();
        try (Connection connection = TestCluster.jdbc(good, options)) {
            assertThat(connection.isValid(0)).isTrue();
        }
        for (ServerAddress bad : List.of(
                new ServerAddress(good.host(), good.port(), good.user(), "wrong", ""),
                new ServerAddress(good.host(), good.port(), good.user(), "", ""),
                new ServerAddress(good.host(), good.port(), "other", good.password(), ""))) {
            assertThatThrownBy(() -> TestCluster.jdbc(bad, options)).hasMessageContaining("Access denied");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void jdbcMetadataIsThatOfOneServer(boolean informationSchema) throws SQLException {
        cluster.create("t", "(id INT PRIMARY KEY, v VARCHAR(9) DEFAULT 'x' COMMENT 'a value')");
        String options = "useInformationSchema=" + informationSchema;
        assertThat(metadata(cluster.address(), options))
                .hasSize(4)
                .isEqualTo(metadata(cluster.judgeAddress(), options));
        try (Connection connection = TestCluster.jdbc(cluster.address(), options)) {
            assertThat(rows(connection.getMetaData().getCatalogs()).toString())
                    .contains("bank")
                    .doesNotContain("_vt");
            assertThat(rows(connection.getMetaData().getIndexInfo("bank", null, "t", false, true)))
                    .hasSize(1);
        }
    }

    private static List<List<String>> metadata(ServerAddress address, String options) throws SQLException {
        try (Connection connection = TestCluster.jdbc(address, options)) {
            DatabaseMetaData metadata = connection.getMetaData();
            List<List<String>> all = new ArrayList<>(rows(metadata.getTables("bank", null, "t", null)));
            all.addAll(rows(metadata.getColumns("bank", null, "t", "%")));
            all.addAll(rows(metadata.getPrimaryKeys("bank", null, "t")));
            all.addAll(rows(metadata.getImportedKeys("bank", null, "t")));
            return all;
        }
    }

    @Test
    void aDumpOverVerifiedTlsRestoresTheSameRows(@TempDir Path folder) throws Exception {
        assumeTrue(
                cluster.isMariaDb() && Files.isExecutable(Path.of("/usr/bin/mariadb-dump")),
                "needs MariaDB's client programs");
        cluster.create(
                "t", "(id INT, s TEXT, b BLOB)", "INSERT INTO t VALUES (1, 'é😀;', x'00ff275c'), (4, NULL, x'c3')");
        Path dump = folder.resolve("dump.sql");
        try (Client client = cluster.connect()) {
            String select = "SELECT id, s, HEX(b) FROM t ORDER BY id";
            List<String> before = client.rows(select);
            assertSucceeds(program("mariadb-dump", "bank", "t", "--result-file=" + dump));
            client.run("DROP TABLE t");
            assertSucceeds(program("mariadb", "--default-auth=caching_sha2_password", "bank")
                    .redirectInput(dump.toFile()));
            assertThat(client.rows(select)).isEqualTo(before);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"--opt", "--single-transaction"})
    void mysqlsOwnDumpRestores(String option, @TempDir Path folder) throws Exception {
        Path programs = cluster.binary.path().getParent();
        assumeTrue(
                !cluster.isMariaDb() && Files.isExecutable(programs.resolve("mysqldump")),
                "needs MySQL's client programs");
        cluster.create(
                "t",
                "(id INT PRIMARY KEY, s TEXT, b BLOB)",
                "INSERT INTO t VALUES (1, 'é😀;', x'00ff275c'), (4, NULL, x'c3')");
        Path options = Files.writeString(
                folder.resolve("client.cnf"),
                "[client]\nhost=127.0.0.1\nport=%d\nuser=%s\npassword=%s\n"
                        .formatted(cluster.gateway().port(), TestCluster.USER, TestCluster.PASSWORD));
        Path dump = folder.resolve("dump.sql");
        try (Client client = cluster.connect()) {
            client.run("CREATE OR REPLACE VIEW dumped AS SELECT id, s, HEX(b) AS b FROM t");
            List<String> before = client.rows("SELECT * FROM dumped ORDER BY id");
            assertSucceeds(new ProcessBuilder(
                            programs.resolve("mysqldump").toString(),
                            "--defaults-file=" + options,
                            option,
                            "--result-file=" + dump,
                            "bank",
                            "t",
                            "dumped")
                    .redirectErrorStream(true));
            client.run("DROP TABLE t", "DROP VIEW dumped");
            assertSucceeds(
                    new ProcessBuilder(programs.resolve("mysql").toString(), "--defaults-file=" + options, "bank")
                            .redirectErrorStream(true)
                            .redirectInput(dump.toFile()));
            assertThat(client.rows("SELECT * FROM dumped ORDER BY id")).isEqualTo(before);
            client.run("DROP VIEW dumped");
        }
    }

    private ProcessBuilder program(String name, String... arguments) throws IOException {
        Path options = Files.writeString(
                cluster.folder.resolve("client.cnf"),
                "[client]\nhost=127.0.0.1\nport=%d\nuser=%s\npassword=%s\nssl-verify-server-cert\nssl-ca=%s\n"
                        .formatted(
                                cluster.gateway().port(),
                                TestCluster.USER,
                                TestCluster.PASSWORD,
                                cluster.folder.resolve("gateway").resolve(GatewayTls.CERTIFICATE_FILE)));
        List<String> command = new ArrayList<>(List.of("/usr/bin/" + name, "--defaults-file=" + options));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command).redirectErrorStream(true);
    }

    private static void assertSucceeds(ProcessBuilder program) throws IOException, InterruptedException {
        Process process = program.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }

    private static List<List<String>> rows(ResultSet result) throws SQLException {
        try (result) {
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(result.getMetaData().getColumnLabel(i) + "=" + result.getString(i));
                }
                rows.add(row);
            }
            return rows;
        }
    }
}
