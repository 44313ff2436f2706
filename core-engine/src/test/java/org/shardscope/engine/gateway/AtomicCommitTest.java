package org.shardscope.engine.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.shardscope.engine.gateway.shard.Coordinator.Step;
import org.shardscope.engine.tablet.replicaset.ReplicaSet;

@ExtendWith(TestCluster.Shared.class)
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
final class AtomicCommitTest {
    private final TestCluster cluster;

    AtomicCommitTest(TestCluster cluster) {
        this.cluster = cluster;
        cluster.create(
                "account",
                "(id INT PRIMARY KEY, balance INT NOT NULL)",
                "INSERT INTO account VALUES (1, 100), (2, 100), (4, 100), (6, 100)");
    }

    @AfterEach
    void stopDrill() {
        cluster.gateway().observeCommits(_ -> {});
    }

    @Test
    void noReadSeesHalfOfATransfer() throws Exception {
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            List<Future<?>> writers = IntStream.range(0, 4)
                    .<Future<?>>mapToObj(seed -> threads.submit(() -> transferMany(seed)))
                    .toList();
            List<Future<Set<String>>> readers = Stream.of(
                            List.of("COMMIT"),
                            List.of("BEGIN", "SELECT * FROM account WHERE id = 1"),
                            List.of("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED", "BEGIN"),
                            List.of("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED"))
                    .map(before -> threads.submit(
                            () -> sumsWhile(before, () -> !writers.stream().allMatch(Future::isDone))))
                    .toList();
            for (Future<?> writer : writers) {
                writer.get();
            }
            for (Future<Set<String>> reader : readers) {
                assertThat(reader.get()).containsExactly("400");
            }
        }
        assertBalancesEverywhere(balances());
    }

    private void transferMany(int seed) {
        Random random = new Random(seed);
        try (Client client = cluster.connect()) {
            for (int i = 0; i < 100; i++) {
                int amount = random.nextInt(-9, 10);
                client.run(
                        "BEGIN",
                        "UPDATE account SET balance = balance - %d WHERE id = %d"
                                .formatted(amount, 1 + random.nextInt(2)),
                        "UPDATE account SET balance = balance + %d WHERE id = %d"
                                .formatted(amount, 4 + 2 * random.nextInt(2)),
                        "COMMIT");
            }
        }
    }

    private Set<String> sumsWhile(List<String> before, BooleanSupplier going) {
        Set<String> sums = new HashSet<>();
        try (Client client = cluster.connect()) {
            do {
                before.forEach(client::run);
                sums.add(client.value("SELECT SUM(balance) FROM account"));
            } while (going.getAsBoolean());
        }
        return sums;
    }

    @ParameterizedTest
    @EnumSource
    void theGatewayDies(Step step) throws IOException {
        Gateway dying = cluster.gateway();
        at(step, dying::close);
        assertThat(transfer()).startsWith("error");
        cluster.restartGateway();
        assertOutcome(step.compareTo(Step.DECIDED) >= 0);
    }

    @ParameterizedTest
    @EnumSource
    void aServerDies(Step step) {
        at(step, () -> cluster.shards.getLast().primary().server().kill());
        boolean committed = !transfer().startsWith("error");
        assertThat(committed).isEqualTo(step != Step.BEFORE_PREPARE);
        assertOutcome(committed);
    }

    @Test
    void aCommitOnOneShardSurvivesThatServersCrash() {
        try (Client client = cluster.connect()) {
            client.run("BEGIN", "UPDATE account SET balance = 7 WHERE id = 4", "COMMIT");
            cluster.shards.getLast().primary().server().kill();
        }
        List<String> expected = List.of("1|100", "2|100", "4|7", "6|100");
        TestCluster.await(() -> !balances().isEmpty());
        assertThat(balances()).isEqualTo(expected);
        assertBalancesEverywhere(expected);
    }

    /** The first shard has committed and the second is still prepared when both the server and the gateway go. */
    @Test
    void bothDieBetweenTheShardsCommits() throws IOException {
        Gateway dying = cluster.gateway();
        dying.observeCommits(step -> {
            if (step == Step.DECIDED) {
                cluster.shards.getLast().primary().server().kill();
            } else if (step == Step.COMMITTED) {
                dying.close();
            }
        });
        assertThat(transfer()).startsWith("error");
        cluster.restartGateway();
        assertOutcome(true);
    }

    /** Without a key, a replica scans for the second row and meets the first transaction's lock. */
    @Test
    void twoPreparedChangesToAKeylessTableReplicate() {
        cluster.create(
                "account",
                "(id INT, balance INT NOT NULL)",
                "INSERT INTO account VALUES (1, 100), (4, 100), (2, 100), (6, 100)");
        AtomicBoolean first = new AtomicBoolean(true);
        String relaxed = "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED";
        try (Client a = cluster.connect();
                Client b = cluster.connect()) {
            b.run(relaxed, "BEGIN", "UPDATE account SET balance = 2 WHERE id IN (2, 6)");
            a.run(relaxed, "BEGIN", "UPDATE account SET balance = 1 WHERE id IN (1, 4)");
            at(Step.PREPARED, () -> {
                if (first.getAndSet(false)) {
                    b.run("COMMIT");
                }
            });
            a.run("COMMIT");
        }
        assertBalancesEverywhere(List.of("1|1", "2|2", "4|1", "6|2"));
    }

    private void at(Step step, Runnable action) {
        cluster.gateway().observeCommits(reached -> {
            if (reached == step) {
                action.run();
            }
        });
    }

    private String transfer() {
        try (Client client = cluster.connect()) {
            client.run(
                    "BEGIN",
                    "UPDATE account SET balance = 70 WHERE id = 1",
                    "UPDATE account SET balance = 130 WHERE id = 4");
            return client.outcome("COMMIT");
        }
    }

    /** The very first answer must be whole; until then there may only be errors. */
    private void assertOutcome(boolean committed) {
        List<String> expected =
                committed ? List.of("1|70", "2|100", "4|130", "6|100") : List.of("1|100", "2|100", "4|100", "6|100");
        TestCluster.await(() -> {
            assertThat(balances()).isEqualTo(expected);
            return true;
        });
        assertBalancesEverywhere(expected);
    }

    private List<String> balances() {
        try (Client client = cluster.connect()) {
            return client.rows("SELECT id, balance FROM account ORDER BY id");
        }
    }

    private void assertBalancesEverywhere(List<String> expected) {
        TestCluster.await(() -> {
            List<String> onReplicas = new ArrayList<>();
            List<String> prepared = new ArrayList<>();
            for (ReplicaSet shard : cluster.shards) {
                try (Client primary = TestCluster.direct(shard.primary());
                        Client replica = TestCluster.direct(shard.tablets().getLast())) {
                    prepared.addAll(primary.rows("XA RECOVER"));
                    prepared.addAll(replica.rows("XA RECOVER"));
                    onReplicas.addAll(replica.rows("SELECT id, balance FROM bank.account ORDER BY id"));
                }
            }
            return prepared.isEmpty() && onReplicas.equals(expected);
        });
    }
}
