package org.shardscope.app.workbench;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import javafx.scene.control.Label;
import javafx.scene.control.TreeItem;
import javafx.scene.control.TreeView;
import javafx.scene.control.skin.VirtualFlow;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.collation.ScratchServer;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.Connections;
import org.shardscope.app.workbench.rows.Format;
import org.shardscope.client.ClusterAddress;

/** A million rows and 10,000 tables. It checks what is shown and the heap, and prints times for a reader to judge. */
@EnabledIfEnvironmentVariable(named = "SHARDSCOPE_SCALE", matches = "1")
class WorkbenchScaleTest {
    private static final int STEPS = 200;

    private ScratchServer server;
    private ClusterConnection connection;

    @TempDir
    private Path folder;

    @BeforeEach
    void start() throws Exception {
        server = new ScratchServer(folder.resolve("server"));
        connection = Connections.to(ClusterAddress.plainServer(server.endpoint()), folder.resolve("data"));
    }

    @AfterEach
    void stop() {
        connection.client().close();
        server.close();
    }

    private static long heapMegabytes() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20;
    }

    private static long millisSince(long start) {
        return (System.nanoTime() - start) / 1_000_000;
    }

    /** The median time that the JavaFX thread takes to show another place. */
    private static double jumpMillis(Bench bench, String view, int size) {
        SplittableRandom random = new SplittableRandom(1);
        double[] times = new double[STEPS];
        for (int i = 0; i < STEPS; i++) {
            int row = random.nextInt(size);
            times[i] = Bench.fx(() -> {
                VirtualFlow<?> flow = bench.node(view + " .virtual-flow", VirtualFlow.class);
                long start = System.nanoTime();
                flow.scrollToTop(row);
                flow.getScene().getRoot().layout();
                return (System.nanoTime() - start) / 1e6;
            });
        }
        Arrays.sort(times);
        return times[STEPS / 2];
    }

    @Test
    void aMillionRows() throws Exception {
        server.run(
                "CREATE TABLE big (n INT PRIMARY KEY, hash CHAR(32), body TEXT)",
                "INSERT INTO big SELECT n, MD5(n), REPEAT(MD5(n), 8) FROM (" + PlainServerWorkbenchTest.numbers(6)
                        + ") t ORDER BY n");
        try (Bench bench = new Bench(connection)) {
            bench.run("USE test; SELECT * FROM big ORDER BY n LIMIT 1000");
            jumpMillis(bench, "#result-grid", 1000);
            double small = jumpMillis(bench, "#result-grid", 1000);
            long heapBefore = heapMegabytes();
            long start = System.nanoTime();
            bench.start("SELECT * FROM big ORDER BY n");
            bench.row(0);
            long firstRows = millisSince(start);
            assertThat(bench.said()).startsWith("1,000,000 rows");
            long allRows = millisSince(start);
            double large = jumpMillis(bench, "#result-grid", 1_000_000);
            bench.push("F6", "Shortcut+End");
            assertThat(bench.row(999_999)).startsWith("999999", "52c69e3a57331081823331c4e69d3f2e");
            bench.push("Shortcut+A");
            long growth = heapMegabytes() - heapBefore;
            assertThat(growth).isLessThan(32);
            bench.export(Format.CSV, folder.resolve("big.csv"));
            bench.labels.await("#export-status", "Wrote 1,000,000 rows to big.csv");
            System.out.printf(
                    "First rows %d ms, all %d ms, %d MB as CSV. Heap grew %d MB. A jump takes %.1f ms, and %.1f ms in 1,000 rows.%n",
                    firstRows, allRows, Files.size(folder.resolve("big.csv")) >> 20, growth, large, small);
            for (String step : List.of("sort", "search", "export")) {
                start = System.nanoTime();
                if (step.equals("sort")) {
                    new GridUser(bench).clickHeader("hash");
                } else if (step.equals("search")) {
                    bench.push("Shortcut+F");
                    bench.fill("#result-search", "ABC");
                } else {
                    bench.export(Format.CSV, folder.resolve("found.csv"));
                    bench.labels.await("#export-status", "Wrote .* to found.csv");
                }
                bench.await(
                        "the " + step,
                        () -> !bench.node("#result-summary", Label.class)
                                .getText()
                                .contains("…"));
                System.out.printf("The %s took %d ms.%n", step, millisSince(start));
            }
            assertThat(Files.readAllLines(folder.resolve("found.csv")).stream()
                            .skip(1)
                            .map(line -> line.split(",", -1)[1])
                            .toList())
                    .isNotEmpty()
                    .isSorted();
        }
    }

    @Test
    void tenThousandTables() throws Exception {
        for (int i = 0; i < 10_000; i++) {
            server.run("CREATE TABLE t%05d (id INT) ENGINE = MEMORY".formatted(i));
        }
        try (Bench bench = new Bench(connection)) {
            long start = System.nanoTime();
            TreeItem<?> database = bench.unfold("test");
            bench.await("all tables", () -> database.getChildren().size() == 10_000);
            long listed = millisSince(start);
            double jump = jumpMillis(bench, "#schema", 10_000);
            start = System.nanoTime();
            bench.fill("#schema-filter", "t0999");
            bench.await(
                    "ten tables", () -> bench.node("#schema", TreeView.class).getExpandedItemCount() == 11);
            long filtered = millisSince(start);
            assertThat(bench.describe("test", "t09999", "id")).contains("int");
            System.out.printf(
                    "10,000 tables listed in %d ms and filtered in %d ms. A jump takes %.1f ms.%n",
                    listed, filtered, jump);
        }
    }
}
