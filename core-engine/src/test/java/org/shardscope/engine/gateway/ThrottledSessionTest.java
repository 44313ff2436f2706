package org.shardscope.engine.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardscope.engine.gateway.TestCluster.await;

import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardscope.client.throttler.AppRule;
import org.shardscope.client.throttler.AppRules;
import org.shardscope.client.throttler.ThrottlerConfig;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.MetricQuery;
import org.shardscope.engine.tablet.MetricReading;
import org.shardscope.engine.tablet.Throttler;
import org.shardscope.engine.value.SqlError;

/** The throttler over real servers, and sessions that wait for it. */
@ExtendWith(TestCluster.Shared.class)
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ThrottledSessionTest {
    private final TestCluster cluster;
    private final Client job;
    private final Client other;

    ThrottledSessionTest(TestCluster cluster) {
        this.cluster = cluster;
        cluster.create("t", "(id INT PRIMARY KEY, n INT)", "INSERT INTO t VALUES (1, 0), (4, 0)");
        job = cluster.connect();
        other = cluster.connect();
        job.run("SET throttler_app = 'backfill:1'");
    }

    @AfterEach
    void reset() {
        job.close();
        other.close();
        configure(ThrottlerConfig.DEFAULT);
    }

    private void configure(ThrottlerConfig config) {
        cluster.oversight.throttling().update("bank", _ -> config);
    }

    /** Denies the job, or exempts it, so that the machine's real lag has no say. */
    private void setDenied(boolean denied) {
        AppRule rule = new AppRule("backfill", 1, Instant.parse("9000-01-01T00:00:00Z"), !denied);
        configure(new ThrottlerConfig(true, 1, "", Map.of(), new AppRules(Map.of("backfill", rule)), Map.of()));
        await(() -> cluster.gateway().throttler().check("bank", "backfill:1").granted() != denied);
    }

    private boolean jobIsWaiting() {
        return other.value("SHOW PROCESSLIST")
                .contains("Waiting for throttler: bank/-80: backfill is explicitly denied");
    }

    private void sendAndSeeItWait(String sql) {
        job.connection.send(sql);
        job.connection.flush();
        await(this::jobIsWaiting);
    }

    @Test
    void aWriteWaitsWhileReadsAndOtherSessionsGoOn() {
        setDenied(true);
        assertThat(job.value("SELECT @@throttler_app, COUNT(*) FROM t")).isEqualTo("backfill:1|2");
        sendAndSeeItWait("UPDATE t SET n = n * 10");
        other.run("UPDATE t SET n = 1");
        setDenied(false);
        assertThat(job.connection.receiveOk().affectedRows()).isEqualTo(2);
        assertThat(other.rows("SELECT n FROM t")).containsExactly("10", "10");
    }

    @Test
    void killATimeoutOrTheClientsLeavingEndsTheWaitAndWritesNothing() {
        setDenied(true);
        String id = job.value("SELECT CONNECTION_ID()");
        sendAndSeeItWait("DELETE FROM t");
        other.run("KILL QUERY " + id);
        assertThatThrownBy(job.connection::receiveOk).hasMessageContaining("interrupted");
        assertThat(job.failure("DELETE /*vt+ QUERY_TIMEOUT_MS=50 */ FROM t").code())
                .isEqualTo(3024);
        sendAndSeeItWait("DELETE FROM t");
        job.connection.abort();
        await(() -> !jobIsWaiting());
        assertThat(other.value("SELECT COUNT(*) FROM t")).isEqualTo("2");
    }

    @Test
    void aTransactionThatHoldsLocksGoesOnAndTheNextOneWaits() {
        setDenied(true);
        job.run("BEGIN", "SELECT * FROM t FOR UPDATE", "UPDATE t SET n = 1", "COMMIT", "BEGIN");
        sendAndSeeItWait("SELECT * FROM t FOR UPDATE");
        other.run("UPDATE t SET n = 2");
        setDenied(false);
        job.connection.receiveOk();
        job.run("COMMIT");
    }

    @Test
    void lockTablesWaitsBeforeItLocksAndAnEmptyNameStopsAllWaiting() {
        setDenied(true);
        sendAndSeeItWait("LOCK TABLES t WRITE");
        other.run("UPDATE t SET n = 2");
        setDenied(false);
        job.connection.receiveOk();
        setDenied(true);
        job.run("UPDATE t SET n = 3", "UNLOCK TABLES", "SET throttler_app = ''", "UPDATE t SET n = n + 1");
        assertThat(other.rows("SELECT n FROM t")).containsExactly("4", "4");
    }

    @Test
    void everyMetricIsMeasured() {
        Throttler throttler = cluster.shards.getFirst().primary().throttler();
        await(() -> throttler.status().readings().values().stream().allMatch(MetricReading.Measured.class::isInstance));
        await(() -> throttler.status().readings().get("self/threads_running")
                        instanceof MetricReading.Measured(double value)
                && value >= 1);
    }

    @Test
    void aCustomQueryGivesItsValueOrItsFailure() {
        awaitCustom("SELECT COUNT(*) + 41.5 FROM t", "self/custom metric value 42.5 exceeding threshold 7");
        awaitCustom("SHOW GLOBAL VARIABLES LIKE 'server_id'", "value 8100 exceeding");
        awaitCustom("SELECT 'secret'", "did not give a number");
    }

    @Test
    void aCustomQueryCannotWriteThroughAFunction() {
        try (Client root = TestCluster.direct(cluster.shards.getFirst().primary())) {
            root.run("CREATE FUNCTION bank.wipe() RETURNS INT BEGIN DELETE FROM bank.t; RETURN 1; END");
            try {
                awaitCustom("SELECT wipe()", "READ ONLY transaction");
            } finally {
                configure(ThrottlerConfig.DEFAULT);
                root.run("DROP FUNCTION bank.wipe");
            }
        }
        assertThat(other.value("SELECT COUNT(*) FROM t")).isEqualTo("2");
    }

    private void awaitCustom(String query, String expected) {
        configure(new ThrottlerConfig(true, 7, query, Map.of(), AppRules.NONE, Map.of()));
        await(() -> cluster.shards
                .getFirst()
                .primary()
                .throttler()
                .check("job")
                .summary()
                .contains(expected));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DELETE FROM t",
                "SELECT 1; DELETE FROM t",
                "SELECT 1 INTO OUTFILE 'x'",
                "SELECT (SELECT n FROM t FOR UPDATE)",
                "SELECT GET_LOCK('a', 1)",
                "SHOW TABLES"
            })
    void aCustomQueryThatCouldChangeSomethingIsRefused(String sql) {
        assertThatThrownBy(() -> MetricQuery.validate(sql, Dialect.MYSQL)).isInstanceOf(SqlError.class);
    }
}
