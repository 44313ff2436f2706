package org.shardscope.engine.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.shardscope.engine.gateway.shard.TrafficHold;

@ExtendWith(TestCluster.Shared.class)
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
final class TransactionTest {
    private final TestCluster cluster;

    TransactionTest(TestCluster cluster) {
        this.cluster = cluster;
        cluster.create(
                "account",
                "(id INT PRIMARY KEY, balance INT NOT NULL, CHECK (balance >= 0))",
                "INSERT INTO account VALUES (1, 100), (2, 100), (4, 100), (6, 100)");
    }

    @Test
    void beginsAndEndsAsOnOneServer() {
        cluster.assertAsOneServer("""
                BEGIN
                UPDATE account SET balance = balance + id
                SELECT SUM(balance) FROM account
                ROLLBACK
                SET autocommit = 0
                SELECT 1
                DELETE FROM account WHERE id IN (1, 4)
                COMMIT AND CHAIN
                INSERT INTO account VALUES (3, 3), (7, 7)
                SET autocommit = 1
                ROLLBACK
                BEGIN
                UPDATE account SET balance = 0 WHERE id = 7
                BEGIN
                UPDATE account SET balance = 1 WHERE id = 3
                DROP TABLE IF EXISTS missing
                ROLLBACK
                START TRANSACTION READ ONLY
                DELETE FROM account
                SET TRANSACTION ISOLATION LEVEL READ COMMITTED
                SELECT * FROM account ORDER BY id
                COMMIT""");
    }

    @Test
    void savepointsSpanShardsThatJoinLater() {
        cluster.assertAsOneServer("""
                BEGIN
                UPDATE account SET balance = 1 WHERE id = 1
                SAVEPOINT a
                UPDATE account SET balance = 2 WHERE id = 4
                SAVEPOINT b
                UPDATE account SET balance = balance + 10
                ROLLBACK TO B
                SELECT * FROM account ORDER BY id
                SAVEPOINT c
                DELETE FROM account WHERE id = 2
                SAVEPOINT b
                DELETE FROM account
                ROLLBACK TO b
                SELECT * FROM account ORDER BY id
                ROLLBACK TO a
                ROLLBACK TO c
                UPDATE account SET balance = 5 WHERE id = 6
                ROLLBACK TO a
                RELEASE SAVEPOINT a
                ROLLBACK TO a
                COMMIT
                SELECT * FROM account ORDER BY id""");
    }

    @Test
    void aFailedStatementLeavesNothingOnAnyShard() {
        cluster.assertAsOneServer("""
                INSERT INTO account VALUES (3, 1), (4, 1)
                UPDATE account SET balance = 5 - id
                BEGIN
                UPDATE account SET balance = 7 WHERE id = 2
                UPDATE account SET balance = 5 - id
                INSERT INTO account VALUES (3, 1), (4, 1)
                COMMIT
                SELECT * FROM account ORDER BY id""");
    }

    @Test
    void aTransactionReadsOneMomentOnAllShards() {
        try (Client reader = cluster.connect();
                Client writer = cluster.connect()) {
            reader.run("BEGIN", "SELECT * FROM account WHERE id = 1");
            writer.run("UPDATE account SET balance = 0");
            assertThat(reader.value("SELECT SUM(balance) FROM account")).isEqualTo("400");

            // A locking read opens no snapshot, however its text ends.
            reader.run("BEGIN", "SELECT * FROM account WHERE id = 1 FOR\nUPDATE /* app */;");
            writer.run("UPDATE account SET balance = 1 WHERE id IN (2, 4)");
            assertThat(reader.value("SELECT SUM(balance) FROM account")).isEqualTo("2");

            // One with a part that does not lock opens it on all shards.
            reader.run(
                    "BEGIN",
                    "SELECT * FROM account a WHERE id = 1 AND id IN (SELECT id FROM account b WHERE id = 1 FOR UPDATE)");
            writer.run("UPDATE account SET balance = 5 WHERE id = 4");
            assertThat(reader.value("SELECT SUM(balance) FROM account")).isEqualTo("2");

            reader.run("COMMIT", "SET TRANSACTION ISOLATION LEVEL READ COMMITTED", "BEGIN", "SELECT * FROM account");
            writer.run("UPDATE account SET balance = 2");
            assertThat(reader.value("SELECT SUM(balance) FROM account")).isEqualTo("8");

            reader.run("START TRANSACTION WITH CONSISTENT SNAPSHOT");
            writer.run("UPDATE account SET balance = 3");
            assertThat(reader.value("SELECT SUM(balance) FROM account")).isEqualTo("8");
        }
    }

    @Test
    void aDeadlockAcrossShardsRollsBackOneTransaction() {
        assertDeadlockIsBroken(1, 4);
    }

    @Test
    void aDeadlockOnOneShardRollsBackTheOthersToo() {
        assertDeadlockIsBroken(1, 2);
    }

    private void assertDeadlockIsBroken(int first, int second) {
        try (Client a = cluster.connect();
                Client b = cluster.connect()) {
            String add = "UPDATE account SET balance = balance + 1 WHERE id = ";
            a.run("BEGIN", "INSERT INTO account VALUES (7, 1)", add + first);
            b.run("BEGIN", "INSERT INTO account VALUES (8, 1)", add + second);
            CompletableFuture<String> other = CompletableFuture.supplyAsync(() -> a.outcome(add + second));
            assertThat(List.of(b.outcome(add + first), other.join())).containsOnlyOnce("error 1213");
            a.run("COMMIT");
            b.run("COMMIT");
            assertThat(a.value("SELECT COUNT(*), SUM(balance) FROM account")).isEqualTo("5|403");
        }
    }

    @Test
    void aWriteThatMeetsANewerRowRollsBackAllShards() {
        try (Client client = cluster.connect();
                Client other = cluster.connect();
                Client server = TestCluster.direct(cluster.shards.getFirst().primary())) {
            assumeThat(server.outcome("SELECT @@innodb_snapshot_isolation"))
                    .as("only MariaDB has the setting")
                    .doesNotStartWith("error");
            client.run(
                    "SET innodb_snapshot_isolation = ON",
                    "SET transaction_mode = 'multi'",
                    "BEGIN",
                    "UPDATE account SET balance = 0 WHERE id IN (1, 4)",
                    "SELECT * FROM account");
            other.run("UPDATE account SET balance = 101 WHERE id = 2");
            assertThat(client.outcome("UPDATE account SET balance = 0 WHERE id = 2"))
                    .isEqualTo("error 1020");
            client.run("COMMIT");
            assertThat(client.value("SELECT SUM(balance) FROM account")).isEqualTo("401");
        }
    }

    @Test
    void aHoldEndsWithItsLastTransactionOrWithAnInterrupt() {
        Supplier<TrafficHold> hold = () -> cluster.gateway()
                .hold(TrafficHold.Scope.of(List.of("bank")), Duration.ofDays(1), TrafficHold.Stragglers.WIN);
        try (Client client = cluster.connect()) {
            client.run("BEGIN", "UPDATE account SET balance = 0");
            Thread.currentThread().interrupt();
            assertThatThrownBy(hold::get).hasMessageContaining("was interrupted");
            assertThat(Thread.interrupted()).isTrue();

            Thread holder = Thread.ofPlatform().daemon().start(() -> hold.get().close());
            TestCluster.await(() -> holder.getState() == Thread.State.TIMED_WAITING);
            client.run("ROLLBACK");
            TestCluster.await(() -> !holder.isAlive());
        }
    }

    @Test
    void aLostConnectionRollsBackAllShards() {
        try (Client client = cluster.connect();
                Client server = TestCluster.direct(cluster.shards.getLast().primary())) {
            client.run("BEGIN", "UPDATE account SET balance = 0");
            TestCluster.await(() -> server.value(
                            "SELECT SLEEP(0.11), COUNT(*) FROM information_schema.innodb_trx WHERE trx_rows_modified = 2")
                    .endsWith("1"));
            server.run(
                    "KILL "
                            + server.value(
                                    "SELECT trx_mysql_thread_id FROM information_schema.innodb_trx WHERE trx_rows_modified = 2"));
            assertThat(client.failure("DELETE FROM account WHERE id = 4")).hasMessageContaining("rolled back");
            client.run("COMMIT");
            assertThat(client.value("SELECT SUM(balance) FROM account")).isEqualTo("400");
        }
    }

    @Test
    void transactionModeDecidesWhatASecondShardMeans() {
        try (Client client = cluster.connect()) {
            assertThat(client.value("SELECT @@transaction_mode")).isEqualTo("TWOPC");
            assertThat(client.failure("SET transaction_mode = 'both'").code()).isEqualTo(1231);
            client.run("SET transaction_mode = single");
            assertThat(client.failure("UPDATE account SET balance = 0")).hasMessageContaining("SINGLE");
            client.run("BEGIN", "UPDATE account SET balance = 0 WHERE id = 1");
            assertThat(client.failure("SELECT * FROM account WHERE id = 4")).hasMessageContaining("SINGLE");
            client.run("COMMIT");
            assertThat(client.value("SELECT SUM(balance) FROM account")).isEqualTo("300");
            client.run("SET transaction_mode = 'MULTI'", "BEGIN", "UPDATE account SET balance = 1", "COMMIT");
            assertThat(client.value("SELECT SUM(balance) FROM account")).isEqualTo("4");
        }
    }

    @Test
    void lockTablesHoldsOtherSessionsBack() {
        try (Client holder = cluster.connect();
                Client other = cluster.connect()) {
            String hurried = " /*vt+ QUERY_TIMEOUT_MS=50 */ ";
            holder.run("LOCK TABLES account READ");
            assertThat(other.value("SELECT COUNT(*) FROM account")).isEqualTo("4");
            assertThat(other.failure("DELETE" + hurried + "FROM account").code())
                    .isEqualTo(3024);
            holder.run("LOCK TABLES account WRITE", "DELETE FROM account WHERE id < 6");
            assertThat(other.failure("SELECT" + hurried + "* FROM account").code())
                    .isEqualTo(3024);
            holder.run("UNLOCK TABLES");
            assertThat(other.value("SELECT COUNT(*) FROM account")).isEqualTo("1");
        }
    }
}
