package org.shardscope.engine.reads;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.engine.testing.JudgedCluster;

/** Prints each TPC-H query's time on the cluster as a multiple of its time on one server. See docs/sql.md. */
final class TpchBenchmark {
    private static final int ROUNDS = 3;

    @Test
    void compare(@TempDir Path folder) throws IOException, SQLException {
        try (JudgedCluster judged =
                Tpch.start(folder, Double.parseDouble(System.getenv().getOrDefault("SHARDSCOPE_SCALE", "0.1")))) {
            judged.setUp("analyze table region, nation, part, supplier, partsupp, customer, orders, lineitem");
            System.out.printf(
                    "%s%nquery  server ms  cluster ms  ratio%n",
                    judged.cluster().serverDescription());
            for (int number = 1; number <= Tpch.QUERIES; number++) {
                String sql = "/* ordered */ " + Tpch.query(number);
                judged.assertSame(sql);
                double[] server = new double[ROUNDS];
                double[] cluster = new double[ROUNDS];
                for (int round = 0; round < ROUNDS; round++) {
                    server[round] = millis(() -> judged.onJudge(sql));
                    cluster[round] = millis(() -> judged.onGateway(sql));
                }
                System.out.printf(
                        "Q%-4d %10.1f %11.1f %6.1f%s%n",
                        number,
                        median(server),
                        median(cluster),
                        median(cluster) / median(server),
                        judged.plan(sql).contains("\"Gather\"") ? "  Gather" : "");
            }
        }
    }

    private static double millis(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e6;
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }
}
