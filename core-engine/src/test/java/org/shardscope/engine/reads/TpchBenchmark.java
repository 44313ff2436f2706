package org.shardscope.engine.reads;

import com.google.common.math.Quantiles;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.engine.testing.JudgedCluster;

/** Prints each TPC-H query's time on the cluster as a multiple of its time on one server. See docs/engine/sql.md. */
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
                        Quantiles.median().compute(server),
                        Quantiles.median().compute(cluster),
                        Quantiles.median().compute(cluster) / Quantiles.median().compute(server),
                        judged.plan(sql).contains("\"Gather\"") ? "  Gather" : "");
            }
        }
    }

    private static double millis(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e6;
    }
}
