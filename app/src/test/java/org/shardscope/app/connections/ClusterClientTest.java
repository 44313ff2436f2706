package org.shardscope.app.connections;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.Endpoint;
import org.shardscope.client.JdbcSession;
import org.shardscope.client.sql.ResultColumn;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlResult;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.topology.Shard;
import org.testfx.util.WaitForAsyncUtils;

/** The client against a real cluster, which its own module cannot start. */
@ExtendWith(SampleCluster.class)
class ClusterClientTest {
    private ClusterClient client;
    private SqlSession session;

    @BeforeEach
    void connect(ClusterConnection cluster) throws SqlFailure {
        client = cluster.client();
        session = client.openSession("shop");
    }

    @AfterEach
    void disconnect() {
        session.close();
    }

    @Test
    void readsTheTopology() throws Exception {
        List<Shard> shards = client.topology().mainKeyspace().orElseThrow().servingShards();
        assertThat(shards).extracting(Shard::id).containsExactly("shop/-80", "shop/80-");
        for (Shard shard : shards) {
            assertThat(shard.replicas()).hasSize(1);
            assertThat(client.tablets().vars(shard.primary().orElseThrow()).serving())
                    .isTrue();
        }
    }

    @Test
    void namesAWrongPassword() {
        Endpoint gateway = client.gateway();
        Endpoint wrong = new Endpoint(gateway.host(), gateway.port(), gateway.user(), "wrong");
        assertThatThrownBy(() -> JdbcSession.open(wrong, "shop")).hasMessageContaining("Access denied");
    }

    @Test
    void valuesAreTheServersOwnText() throws Exception {
        SqlResult.Rows result = session.query("""
                SELECT 1e100, 0.00000010, 18446744073709551615, CAST('-838:59:59.5' AS TIME(1)), CAST('2024-03-31 02:30:00' AS DATETIME(3)),
                       'ő😀', CONVERT('é' USING latin1), '', NULL, x'00ff', '{d ''x''}'""");
        assertThat(result.rows().getFirst())
                .containsExactly(
                        "1e100",
                        "0.00000010",
                        "18446744073709551615",
                        "-838:59:59.5",
                        "2024-03-31 02:30:00.000",
                        "ő😀",
                        "é",
                        "",
                        null,
                        "0x00FF",
                        "{d 'x'}");
        assertThat(result.columns().subList(0, 4))
                .extracting(ResultColumn::kind)
                .containsExactly(
                        ResultColumn.Kind.NUMBER,
                        ResultColumn.Kind.NUMBER,
                        ResultColumn.Kind.NUMBER,
                        ResultColumn.Kind.TEXT);
    }

    @Test
    void countsTheRowsBeyondTheLimit() throws Exception {
        SqlResult.Rows result =
                (SqlResult.Rows) session.execute("SELECT id FROM customer WHERE id <= 50 ORDER BY id", 3);
        assertThat(result.column(0)).containsExactly("1", "2", "3");
        assertThat(result.total()).isEqualTo(50);
    }

    @Test
    void followsTheTransactionThroughRowsAndErrors() throws Exception {
        assertThat(session.inTransaction()).isFalse();
        session.execute("BEGIN", 0);
        assertThat(session.execute("UPDATE customer SET city = 'Nowhere' WHERE id <= 3", 0))
                .isEqualTo(new SqlResult.Affected(3));
        assertThat(session.execute("UPDATE customer SET city = 'Nowhere' WHERE id <= 3", 0))
                .isEqualTo(new SqlResult.Affected(0));
        session.query("SELECT id FROM customer WHERE id = 1");
        assertThat(session.inTransaction()).isTrue();
        assertThatThrownBy(() -> session.query("SELECT missing FROM customer"))
                .isInstanceOfSatisfying(
                        SqlFailure.class, failure -> assertThat(failure.code()).isEqualTo(1054));
        assertThat(session.inTransaction()).isTrue();
        session.execute("ROLLBACK", 0);
        assertThat(session.inTransaction()).isFalse();
    }

    @Test
    void seesTheTransactionThatAReadOpens() throws Exception {
        session.execute("SET autocommit = 0", 0);
        session.query("SELECT id FROM customer WHERE id = 1 FOR UPDATE");
        assertThat(session.inTransaction()).isTrue();
    }

    @Test
    void cancelStopsTheStatementAndKeepsTheSession() throws Exception {
        try (ExecutorService other = Executors.newSingleThreadExecutor()) {
            Future<SqlResult> slow = other.submit(
                    () -> session.execute("SELECT COUNT(*) FROM customer WHERE id <= 20 AND SLEEP(2) = 0", 1));
            while (!slow.isDone()) {
                session.cancel();
                Thread.sleep(50);
            }
            assertThatThrownBy(slow::get)
                    .cause()
                    .isInstanceOfSatisfying(
                            SqlFailure.class,
                            failure -> assertThat(failure.cancelled()).isTrue());
        }
        assertThat(session.query("SELECT 1").column(0)).containsExactly("1");
    }

    @Test
    void aKilledSessionStaysLost() throws Exception {
        try (SqlSession other = client.openSession("shop")) {
            String id = session.query("SELECT CONNECTION_ID()").column(0).getFirst();
            other.execute("KILL " + id, 0);
            WaitForAsyncUtils.waitFor(
                    60,
                    TimeUnit.SECONDS,
                    () -> !other.query("SHOW PROCESSLIST").column(0).contains(id));
        }
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> session.query("SELECT 1"))
                    .isInstanceOfSatisfying(
                            SqlFailure.class,
                            failure -> assertThat(failure.connectionLost()).isTrue());
        }
    }
}
