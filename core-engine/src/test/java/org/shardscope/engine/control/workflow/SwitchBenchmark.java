package org.shardscope.engine.control.workflow;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.engine.wire.ServerConnection;

/**
 * Splits two shards into four under four writers, and prints how fast the rows were copied and the longest that any
 * write took during each switch.
 */
class SwitchBenchmark {
    private static final String VSCHEMA = """
            {"sharded": true, "vindexes": {"hash": {"type": "hash"}},
             "tables": {"account": {"column_vindexes": [{"column": "id", "name": "hash"}]}}}""";
    private static final int ROWS = 200_000;
    private static final int WRITERS = 4;
    private static final int SWITCHES = 9;
    private static final int ROWS_PER_INSERT = 2000;

    private final AtomicLong longestNanos = new AtomicLong();
    private final AtomicBoolean writing = new AtomicBoolean(true);

    @Test
    void copiesAndSwitches(@TempDir Path temp) throws Exception {
        try (Rig rig = new Rig(temp, VSCHEMA, 2, 0)) {
            run(rig, Integer.getInteger("rows", ROWS));
        }
    }

    private void run(Rig rig, int rows) throws Exception {
        rig.sql("app", "CREATE TABLE account (id INT PRIMARY KEY, balance BIGINT NOT NULL, note VARCHAR(100))");
        for (int first = 0; first < rows; first += ROWS_PER_INSERT) {
            rig.sql(
                    "app",
                    IntStream.range(first, Math.min(rows, first + ROWS_PER_INSERT))
                            .mapToObj(id -> "(" + id + ", 0, REPEAT('x', 100))")
                            .collect(joining(",", "INSERT INTO account VALUES ", "")));
        }
        List<CompletableFuture<Long>> writers = IntStream.range(0, WRITERS)
                .mapToObj(seed -> CompletableFuture.supplyAsync(
                        () -> write(rig, new Random(seed), rows),
                        Thread.ofPlatform().daemon()::start))
                .toList();
        Steps split = Steps.reshard(rig, "split", "-80,80-", "-40,40-80,80-c0,c0-");
        long start = System.nanoTime();
        split.await("Running");
        System.out.printf("copy:  %,.0f rows/s%n", rows * 1e9 / (System.nanoTime() - start));
        start = System.nanoTime();
        split.assertNoDifference();
        System.out.printf("vdiff: %,.0f rows/s%n", rows * 1e9 / (System.nanoTime() - start));
        for (int i = 0; i < SWITCHES; i++) {
            longestNanos.set(0);
            String summary = rig.vtctld()
                    .workflowSwitchTraffic(split.switching(i % 2).build())
                    .getSummary();
            Thread.sleep(1000);
            System.out.printf("%s; the longest write took %d ms%n", summary, longestNanos.get() / 1_000_000);
        }
        writing.set(false);
        long writes = writers.stream().mapToLong(CompletableFuture::join).sum();
        assertThat(rig.sql("app", "SELECT CONCAT(COUNT(*), ' ', SUM(balance)) FROM account"))
                .containsExactly(rows + " " + writes);
        System.out.printf("all %,d writes are there%n", writes);
    }

    private long write(Rig rig, Random random, int rows) {
        long writes = 0;
        try (ServerConnection client = rig.connect("app")) {
            for (; writing.get(); writes++) {
                long start = System.nanoTime();
                client.update("UPDATE account SET balance = balance + 1 WHERE id = " + random.nextInt(rows));
                longestNanos.accumulateAndGet(System.nanoTime() - start, Math::max);
            }
        }
        return writes;
    }
}
