package org.shardscope.app.incidents;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.math.Stats;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.Connections;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.Endpoint;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.sql.WatchQuery;
import org.shardscope.engine.tablet.server.MysqlServer;
import org.shardscope.engine.tablet.server.ServerBinary;

/**
 * A saturated server's throughput with the sampler and without, in alternating stretches of one sysbench run. Set the
 * number of pairs with -Dpairs.
 */
class SamplingCostBenchmark {
    private static final int STRETCH_SECONDS = 10;
    private static final int WARM_UP_SECONDS = 15;

    @Test
    void sideBySide(@TempDir Path folder) throws Exception {
        int pairs = Integer.getInteger("pairs", 12);
        ServerBinary binary = Optional.ofNullable(System.getenv("SHARDSCOPE_MYSQLD"))
                .map(Path::of)
                .map(ServerBinary::at)
                .orElseGet(ServerBinary::find);
        List<String> options = List.of(
                "--skip-log-bin",
                "--innodb-flush-log-at-trx-commit=2",
                "--performance-schema=ON",
                "--performance-schema-instrument=wait/lock/metadata/sql/mdl=ON",
                "--performance-schema-consumer-events-statements-current=ON");
        try (MysqlServer server = MysqlServer.standalone(binary, folder.resolve("server"), options)) {
            Endpoint root = new Endpoint(
                    "127.0.0.1",
                    server.port(),
                    server.root().user(),
                    server.root().password());
            ClusterConnection connection = Connections.to(ClusterAddress.plainServer(root), folder.resolve("data"));
            try (ClusterClient client = connection.client();
                    SqlSession session = client.openSession("")) {
                session.execute("CREATE DATABASE sbtest", 0);
                assertThat(sysbench(root, "prepare").waitFor()).isZero();
                Process load = sysbench(
                        root, "--threads=16", "--time=" + (60 + WARM_UP_SECONDS + pairs * 3 * STRETCH_SECONDS), "run");
                try {
                    try (var _ = new Watching(connection)) {
                        var _ = rate(session, WARM_UP_SECONDS);
                    }
                    double[] ratios = new double[pairs];
                    for (int pair = 0; pair < pairs; pair++) {
                        // The order changes, so that a drift favours neither.
                        double without = pair % 2 == 0 ? rate(session, STRETCH_SECONDS) : 0;
                        double with;
                        try (var _ = new Watching(connection)) {
                            with = rate(session, STRETCH_SECONDS);
                        }
                        without = pair % 2 == 0 ? without : rate(session, STRETCH_SECONDS);
                        ratios[pair] = with / without;
                        System.out.printf("%,.0f selects a second without, %,.0f with%n", without, with);
                    }
                    var stats = Stats.of(ratios);
                    System.out.printf(
                            "%s: sampling cost %.1f%% (standard error %.1f%%), with the sampler on the same cores%n",
                            binary, 100 * (1 - stats.mean()), 100 * stats.sampleStandardDeviation() / Math.sqrt(pairs));
                    System.out.println("Its statements' share of the server's statement time, in percent: "
                            + session.query(
                                            "SELECT 100 * SUM(IF(digest_text LIKE '%" + WatchQuery.MARK
                                                    + "%', sum_timer_wait, 0)) / SUM(sum_timer_wait) * 2 FROM performance_schema.events_statements_summary_by_digest")
                                    .column(0));
                    assertThat(load.isAlive()).isTrue();
                } finally {
                    load.destroyForcibly().waitFor();
                }
            }
        }
    }

    private static double rate(SqlSession session, int seconds) throws SqlFailure, InterruptedException {
        long before = selects(session);
        long began = System.nanoTime();
        Thread.sleep(Duration.ofSeconds(seconds));
        return (selects(session) - before) * 1e9 / (System.nanoTime() - began);
    }

    private static long selects(SqlSession session) throws SqlFailure {
        return Long.parseLong(
                session.query("SHOW GLOBAL STATUS LIKE 'Com_select'").column(1).getFirst());
    }

    private static Process sysbench(Endpoint server, String... arguments) throws IOException {
        List<String> line = new ArrayList<>(List.of(
                "sysbench",
                "oltp_read_write",
                "--mysql-host=" + server.host(),
                "--mysql-port=" + server.port(),
                "--mysql-user=" + server.user(),
                "--mysql-password=" + server.password(),
                "--tables=4",
                "--table-size=20000",
                "--db-ps-mode=disable"));
        line.addAll(List.of(arguments));
        return new ProcessBuilder(line)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
    }
}
