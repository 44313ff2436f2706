package org.shardscope.app.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs {@code shardscope up} as a process of its own, to send it signals. */
@Timeout(180)
class UpCommandTest {
    private static final int ROWS_PER_INSERT = 10;

    @TempDir
    Path temp;

    private final List<Process> processes = new ArrayList<>();

    @AfterEach
    void endProcesses() {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
    }

    private Path folder() {
        return temp.resolve("cluster");
    }

    private Process up() throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        ProcessHandle.current().info().command().orElseThrow(),
                        "--enable-native-access=ALL-UNNAMED",
                        "--sun-misc-unsafe-memory-access=allow",
                        "-XX:TieredStopAtLevel=1",
                        Main.class.getName(),
                        "up",
                        "--dir",
                        folder().toString())
                .redirectErrorStream(true);
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        builder.environment().put("XDG_DATA_HOME", temp.toString());
        Process process = builder.start();
        processes.add(process);
        return process;
    }

    private static void awaitLine(Process process, String start) throws IOException {
        List<String> seen = new ArrayList<>();
        while (seen.isEmpty() || !seen.getLast().startsWith(start)) {
            String line = process.inputReader().readLine();
            assertThat(line)
                    .as("a line that starts with '%s' after %s", start, seen)
                    .isNotNull();
            seen.add(line);
        }
    }

    private JsonNode awaitEndpoints(Process process) throws IOException {
        awaitLine(process, "Ready");
        return new ObjectMapper().readTree(folder().resolve("endpoints.json").toFile());
    }

    private static Connection connect(JsonNode endpoints) throws SQLException {
        JsonNode mysql = endpoints.get("mysql");
        return DriverManager.getConnection(
                "jdbc:mysql://" + mysql.get("host").textValue() + ":" + mysql.get("port") + "/shop",
                mysql.get("user").textValue(),
                mysql.get("password").textValue());
    }

    private static void awaitNoServer(JsonNode endpoints) {
        for (JsonNode pid : endpoints.findValues("mysqlPid")) {
            // A process that has ended has no command, even if nobody has reaped it.
            await().forever()
                    .until(() -> ProcessHandle.of(pid.longValue())
                            .flatMap(server -> server.info().command())
                            .isEmpty());
        }
    }

    @Test
    void aKilledClusterLeavesNoServerAndReopensWithEveryCommit() throws Exception {
        Process crashing = up();
        JsonNode endpoints = awaitEndpoints(crashing);
        Process second = up();
        awaitLine(second, "shardscope: The cluster in " + folder() + " is already in use");
        assertThat(second.waitFor()).isEqualTo(1);

        AtomicInteger inserts = new AtomicInteger();
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> insertUntilCut(endpoints, inserts));
        await().forever().until(() -> inserts.get() >= 50 || writer.isDone());
        crashing.destroyForcibly().waitFor();
        writer.join();
        awaitNoServer(endpoints);
        await().forever().until(() -> Files.notExists(folder().resolve("endpoints.json")));
        assertThat(inserts.get()).isGreaterThanOrEqualTo(50);

        Process reopened = up();
        JsonNode again = awaitEndpoints(reopened);
        try (Connection connection = connect(again);
                ResultSet rows = connection.createStatement().executeQuery("SELECT COUNT(*) FROM backfill")) {
            rows.next();
            // The insert that was under way is there in full or not at all.
            assertThat(rows.getInt(1)).isIn(inserts.get() * ROWS_PER_INSERT, (inserts.get() + 1) * ROWS_PER_INSERT);
        }
        reopened.toHandle().destroy();
        assertThat(reopened.waitFor()).isZero();
        assertThat(folder().resolve("endpoints.json")).doesNotExist();
        assertThat(again.findValues("mysqlPid"))
                .allMatch(pid -> ProcessHandle.of(pid.longValue()).isEmpty());
    }

    /** Each insert has rows for both shards. */
    private static void insertUntilCut(JsonNode endpoints, AtomicInteger inserts) {
        try (Connection connection = connect(endpoints);
                Statement statement = connection.createStatement()) {
            while (true) {
                List<String> rows = new ArrayList<>();
                for (int i = 0; i < ROWS_PER_INSERT; i++) {
                    rows.add("(" + (inserts.get() * ROWS_PER_INSERT + i) + ", 0)");
                }
                statement.executeUpdate("INSERT INTO backfill (id, token) VALUES " + String.join(", ", rows));
                inserts.incrementAndGet();
            }
        } catch (SQLException e) {
            assertThat(e.getSQLState()).as(e.getMessage()).startsWith("08");
        }
    }

    @Test
    void aSignalDuringTheFirstStartLeavesNothing() throws Exception {
        Process process = up();
        awaitLine(process, "Creating 4 servers");
        process.toHandle().destroy();
        assertThat(process.waitFor()).isZero();
        assertThat(folder()).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource({
        "--learners 2, --learners must be 0 or 1",
        "--keyspace k, needs both --keyspace and --vschema",
        "--schema s.sql, needs both --keyspace and --vschema",
        "--shards two, is not an int"
    })
    void wrongUsageExitsWithTwo(String arguments, String message) {
        StringWriter err = new StringWriter();
        assertThat(Main.commandLine().setErr(new PrintWriter(err)).execute(("up " + arguments).split(" ")))
                .isEqualTo(2);
        assertThat(err.toString()).contains(message);
    }
}
