package org.shardscope.engine.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.engine.testing.TestServer;

/** Programs that know nothing of Shardscope, on the default cluster. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class OutsideProgramsTest {
    /** The system's own, for which the package manager installs PyMySQL. */
    private static final String PYTHON = "/usr/bin/python3";

    @TempDir
    static Path temp;

    private static LocalCluster cluster;

    @BeforeAll
    static void start() {
        cluster = Clusters.start(TestServer.clusterIn(temp.resolve("cluster")));
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    private static List<String> run(String input, String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        try (OutputStream in = process.getOutputStream()) {
            in.write(input.getBytes(UTF_8));
        }
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output.lines().toList();
    }

    @Test
    void theMariaDbClientWritesAndReadsAcrossShards() throws Exception {
        Endpoints.Login login = cluster.endpoints().mysql();
        Path options = Files.writeString(
                temp.resolve("client.cnf"),
                "[client]\nhost=%s\nport=%s\nuser=%s\npassword=%s\ndefault-character-set=utf8mb4\n"
                        .formatted(login.host(), login.port(), login.user(), login.password()));
        String script = """
                USE shop
                BEGIN;
                UPDATE customer SET city = 'Győr 🍣' WHERE id IN (1, 4);
                SELECT city, COUNT(*) AS n FROM customer WHERE id IN (1, 4) GROUP BY city;
                ROLLBACK;
                """;
        assertThat(run(script, "mariadb", "--defaults-file=" + options)).containsExactly("city\tn", "Győr 🍣\t2");
    }

    @Test
    void pyMySqlGetsTypedValuesAndErrorCodes() throws Exception {
        String script = """
                import json, sys, pymysql
                connection = pymysql.connect(**json.load(open(sys.argv[1]))["mysql"], database="shop")
                cursor = connection.cursor()
                print(cursor.execute("UPDATE customer SET city = %s WHERE id IN %s", ("it's 🍣", (1, 4))))
                cursor.execute("SELECT city, SUM(id), COUNT(*) FROM customer WHERE id IN (1, 4) GROUP BY city")
                print(ascii(cursor.fetchall()))
                connection.rollback()
                print(cursor.execute("SELECT id FROM customer WHERE city = %s", ("it's 🍣",)))
                try:
                    cursor.execute("SELECT nothing FROM customer")
                except pymysql.MySQLError as error:
                    print(error.args[0])
                """;
        assertThat(run(script, PYTHON, "-", cluster.endpointsFile().toString()))
                .containsExactly("2", "((\"it's \\U0001f363\", Decimal('5'), 2),)", "0", "1054");
    }

    @Test
    void theThrottledWriterWritesAndTidiesUp() throws Exception {
        List<String> output = run(
                "",
                PYTHON,
                "../scripts/throttled-writer.py",
                cluster.endpointsFile().toString(),
                "--rows=20000");
        assertThat(output).containsExactly("Wrote 20,000 rows.");
        assertThat(Clusters.sql(cluster, "shop", "SELECT COUNT(*) FROM backfill"))
                .containsExactly("0");
    }
}
