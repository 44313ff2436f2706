package org.shardscope.app.incidents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.incidents.history.LoadChart;
import org.shardscope.app.incidents.history.LoadDimension;
import org.shardscope.app.incidents.history.StatementTable;
import org.shardscope.app.incidents.sampling.ActivityTick;
import org.shardscope.app.incidents.session.LockNode;
import org.shardscope.app.incidents.session.SeenDeadlock;
import org.shardscope.app.incidents.statement.StatementNamer;
import org.shardscope.app.incidents.statement.WatchedStatement;
import org.shardscope.app.monitor.sampling.Sample;
import org.shardscope.app.monitor.sampling.Sampler;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.testing.AsRoot;
import org.shardscope.app.testing.Connections;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterException;
import org.shardscope.client.Endpoint;
import org.shardscope.client.JdbcSession;
import org.shardscope.client.admin.activity.InnoDbGauge;
import org.shardscope.client.admin.activity.Limitation;
import org.shardscope.client.admin.activity.ServerRoute;
import org.shardscope.client.admin.activity.WatchedServer;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.sql.TextRows;
import org.shardscope.client.sql.WatchQuery;
import org.shardscope.client.support.FanOut;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.tablet.server.MysqlServer;
import org.shardscope.engine.tablet.server.ServerBinary;

/** A primary with performance_schema on, and its replica with it off. */
class IncidentsOnServerTest {
    @TempDir
    static Path servers;

    private static ServerBinary binary;
    private static MysqlServer primary;
    private static MysqlServer replica;

    @TempDir
    Path data;

    @BeforeAll
    static void start() throws SqlFailure {
        binary = Optional.ofNullable(System.getenv("SHARDSCOPE_MYSQLD"))
                .map(Path::of)
                .map(ServerBinary::at)
                .orElseGet(ServerBinary::find);
        primary = MysqlServer.standalone(
                binary,
                servers.resolve("primary"),
                List.of(
                        "--server-id=1",
                        "--log-bin=binlog",
                        "--performance-schema=ON",
                        "--performance-schema-instrument=wait/lock/metadata/sql/mdl=ON",
                        "--performance-schema-consumer-events-statements-current=ON"));
        replica = MysqlServer.standalone(
                binary,
                servers.resolve("replica"),
                List.of("--server-id=2", "--relay-log=relay", "--replicate-do-db=none"));
        for (MysqlServer server : List.of(primary, replica)) {
            AsRoot.run(
                    server,
                    "SET sql_log_bin = 0",
                    "CREATE DATABASE shop",
                    "USE shop",
                    "CREATE TABLE account (id INT PRIMARY KEY, note TEXT)",
                    "INSERT INTO account VALUES (1, ''), (2, '')",
                    "CREATE USER dba IDENTIFIED BY 'pw'",
                    "GRANT ALL ON *.* TO dba",
                    "CREATE USER app IDENTIFIED BY 'pw'",
                    "GRANT ALL ON shop.* TO app");
        }
        AsRoot.run(
                replica,
                binary.kind() == ServerKind.MARIADB
                        ? "CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_USER = 'dba', MASTER_PASSWORD = 'pw', MASTER_PORT = "
                                + primary.port()
                        : "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_USER = 'dba', SOURCE_PASSWORD = 'pw', GET_SOURCE_PUBLIC_KEY = 1, SOURCE_PORT = "
                                + primary.port(),
                "START REPLICA");
        try (SqlSession session = JdbcSession.open(new Endpoint("127.0.0.1", primary.port(), "dba", "pw"), "")) {
            await().atMost(Watching.PATIENCE)
                    .until(() -> !TextRows.read(session, WatchQuery.REPLICA_CLIENTS.sql())
                            .isEmpty());
        }
    }

    @AfterAll
    static void stop() {
        replica.close();
        primary.close();
    }

    private static SqlSession open(MysqlServer server) throws SqlFailure {
        return JdbcSession.open(new Endpoint("127.0.0.1", server.port(), "app", "pw"), "shop");
    }

    private ClusterConnection connect(MysqlServer server, String user) throws ClusterException {
        ClusterConnection connection =
                Connections.to(ClusterAddress.plainServer(new Endpoint("127.0.0.1", server.port(), user, "pw")), data);
        connection.setReadOnly(true);
        return connection;
    }

    @Test
    void aBlockerIsNamedKilledAndExplainedAfterwards() throws Exception {
        ClusterConnection connection = connect(primary, "dba");
        try (var _ = connection.client();
                Watching watching = new Watching(connection);
                StagedIncident incident = new StagedIncident(() -> open(primary), "account", watching)) {
            LockNode root = watching.blocker(StagedIncident.WAITERS);
            incident.printDelay(watching);
            assertThat(root.inferred()).isFalse();
            assertThat(root.seen().isActive()).isFalse();
            assertThat(root.seen().statement().orElseThrow().text())
                    .isEqualTo("UPDATE account SET note = ? WHERE id = ?");
            assertThat(root.seen().statement().orElseThrow().tag()).isEqualTo("billing");
            assertThat(root.seen().session().holds())
                    .contains("a row of shop.account (index PRIMARY)", "metadata of table shop.account (shared write)");
            assertThat(root.seen().session().age()).isBetween(0L, 120L);

            assertThat(watching.kill(root.seen()).done()).isFalse();
            assertThat(incident.blocker.isAlive()).isTrue();
            connection.setReadOnly(false);
            assertThat(watching.kill(root.seen()).done()).isTrue();
            incident.awaitWaitersDone();
            assertThat(incident.blocker.isAlive()).isFalse();
            assertThat(watching.until(tick -> tick.read().size() == 2).read())
                    .extracting(Subject::name)
                    .contains("127.0.0.1:" + replica.port());
        }
        StagedIncident.assertExplained(data, "account");
    }

    @Test
    void theMonitorOfAPrimaryHasItsReplicasLagAndSeesItStop() throws Exception {
        ClusterConnection connection = connect(primary, "dba");
        Subject found = Subject.CLUSTER.withTablet("127.0.0.1:" + replica.port());
        List<Sample> samples = new CopyOnWriteArrayList<>();
        try (var _ = connection.client();
                var _ = Sampler.start(connection, samples::add)) {
            await().atMost(Watching.PATIENCE)
                    .until(() -> samples.stream()
                            .anyMatch(sample ->
                                    sample.frame().figure(found, Measure.LAG).known()
                                            && sample.frame()
                                                    .figure(Subject.CLUSTER, Measure.LAG)
                                                    .known()));
            AsRoot.run(replica, "STOP REPLICA");
            await().atMost(Watching.PATIENCE)
                    .until(() ->
                            samples.getLast().frame().stalls(Subject.CLUSTER).containsKey(found));
            assertThat(samples.getLast()
                            .frame()
                            .figure(Subject.CLUSTER, Measure.LAG)
                            .known())
                    .isFalse();
        } finally {
            AsRoot.run(replica, "START REPLICA");
        }
    }

    @Test
    void withoutPerformanceSchemaTheBlockerIsFoundAndTotalsAreUnknown() throws Exception {
        ClusterConnection connection = connect(replica, "dba");
        try (var _ = connection.client();
                Watching watching = new Watching(connection);
                StagedIncident incident = new StagedIncident(() -> open(replica), "account", watching)) {
            LockNode root = watching.blocker(StagedIncident.WAITERS);
            incident.printDelay(watching);
            assertThat(String.valueOf(root.seen().session().connection()))
                    .isEqualTo(incident.blocker
                            .query("SELECT CONNECTION_ID()")
                            .column(0)
                            .getFirst());
            assertThat(watching.until(_ -> true).limitations().keySet())
                    .extracting(Limitation::remedy)
                    .anyMatch(remedy -> remedy.contains("performance_schema=ON"));

            // The same connection, in its next transaction.
            incident.blocker.execute("ROLLBACK", 0);
            incident.awaitWaitersDone();
            incident.blocker.execute("BEGIN", 0);
            incident.blocker.execute("UPDATE account SET note = 'x' WHERE id = 2", 0);
            connection.setReadOnly(false);
            assertThat(watching.kill(root.seen()).message()).contains("Nothing was killed");
            assertThat(incident.blocker.isAlive()).isTrue();
        }
        StagedIncident.assertExplained(data, "account");
        StatementTable table = Watching.reopened(data, (history, all) -> history.statements(all, Subject.CLUSTER));
        assertThat(table.known()).isFalse();
        assertThat(table.rows()).allMatch(row -> row.totals().isEmpty());
    }

    @Test
    void totalsAreExactAndDeadlocksHaveBothSides() throws Exception {
        ClusterConnection connection = connect(primary, "dba");
        try (var _ = connection.client();
                SqlSession first = open(primary);
                SqlSession second = open(primary)) {
            first.execute("SELECT id FROM account WHERE note LIKE 'before%'", 0);
            try (Watching watching = new Watching(connection)) {
                for (int i = 0; i < 7; i++) {
                    first.execute("SELECT id FROM account WHERE note LIKE '" + StagedIncident.SECRET + i + "'", 0);
                }
                first.execute("BEGIN", 0);
                second.execute("BEGIN", 0);
                first.execute("UPDATE account SET note = 'a' WHERE id = 1", 0);
                second.execute("UPDATE account SET note = 'b' WHERE id = 2", 0);
                Map<SqlSession, String> crossed = Map.of(
                        first,
                        "UPDATE account SET note = '" + StagedIncident.SECRET + "' WHERE id = 2",
                        second,
                        "DELETE FROM account WHERE id = 1");
                assertThat(FanOut.askAtOnce(
                                        crossed.keySet(),
                                        session -> session.execute(crossed.getOrDefault(session, ""), 0))
                                .failures())
                        .hasSize(1);
                first.execute("ROLLBACK", 0);
                second.execute("ROLLBACK", 0);
                assertThat(watching.recorder.problem()).isEmpty();
            }
        }
        Watching.reopened(data, (history, all) -> {
            assertThat(history.statements(all, Subject.CLUSTER).rows())
                    .filteredOn(row -> row.statement().text().contains("LIKE"))
                    .singleElement()
                    .satisfies(row -> {
                        assertThat(row.totals().orElseThrow().executions()).isEqualTo(7);
                        assertThat(row.totals().orElseThrow().rowsExamined()).isEqualTo(14);
                        assertThat(row.statement().text())
                                .isEqualToIgnoringCase("SELECT id FROM account WHERE note LIKE ?");
                    });
            List<SeenDeadlock.Side> sides = history.deadlocks(
                            new Interval(all.start() - 2000, all.end()), Subject.CLUSTER)
                    .getFirst()
                    .sides();
            assertThat(sides)
                    .extracting(SeenDeadlock.Side::statement)
                    .containsExactlyInAnyOrder(
                            "UPDATE account SET note = ? WHERE id = ?", "DELETE FROM account WHERE id = ?");
            assertThat(sides)
                    .extracting(SeenDeadlock.Side::wanted)
                    .containsOnly("a row of shop.account (index PRIMARY)");
            assertThat(sides).filteredOn(SeenDeadlock.Side::rolledBack).hasSize(1);
            assertThat(history.gauges(all, Subject.CLUSTER)).containsKeys(InnoDbGauge.values());
            return true;
        });
    }

    @Test
    void aValueThatBrokeItsQuotesIsNotKept() throws Exception {
        ClusterConnection connection = connect(primary, "dba");
        try (var _ = connection.client();
                Watching watching = new Watching(connection);
                SqlSession careless = open(primary)) {
            careless.execute("BEGIN", 0);
            careless.execute("UPDATE account SET note = 'a' WHERE id = 1", 0);
            for (String name : List.of("O'Surname", "James' Surname", "d'or Surname Surname")) {
                assertThatThrownBy(() -> careless.execute("SELECT id FROM account WHERE note = '" + name + "'", 0))
                        .isInstanceOf(SqlFailure.class);
            }
            watching.until(tick -> tick.moment().sessions().stream()
                    .anyMatch(seen -> !seen.isActive() && seen.session().seconds() > 1));
        }
        assertThat(Watching.<StatementTable>reopened(data, (history, all) -> history.statements(all, Subject.CLUSTER))
                        .rows())
                .extracting(row -> row.statement().text())
                .noneMatch(text -> text.contains("Surname"));
        StagedIncident.assertNotStored(data, "Surname");
    }

    @Test
    void namesInAnsiQuotesAreNotTakenForValues() throws Exception {
        assumeTrue(binary.kind() == ServerKind.MYSQL, "MariaDB has a statement's digest only once it has ended");
        ClusterConnection connection = connect(primary, "dba");
        try (var _ = connection.client();
                Watching watching = new Watching(connection);
                SqlSession holder = open(primary);
                SqlSession waiter = open(primary)) {
            holder.execute("BEGIN", 0);
            holder.execute("UPDATE account SET note = 'a' WHERE id = 1", 0);
            waiter.execute("SET sql_mode = 'ANSI_QUOTES'", 0);
            var waiting =
                    new FutureTask<>(() -> waiter.execute("UPDATE \"account\" SET \"note\" = 'b' WHERE id = 1", 0));
            Thread.startVirtualThread(waiting);
            assertThat(watching.blocker(1)
                            .waiters()
                            .getFirst()
                            .seen()
                            .statement()
                            .orElseThrow()
                            .text())
                    .isEqualToIgnoringCase("UPDATE account SET note = ? WHERE id = ?");
            holder.execute("ROLLBACK", 0);
            waiting.get();
        }
    }

    @Test
    void totalsThatWereResetCountFromZero() throws Exception {
        String sql = "SELECT id FROM account WHERE id > 0 UNION ALL SELECT 3";
        ClusterConnection connection = connect(primary, "dba");
        try (var client = connection.client();
                WatchedServer server = new WatchedServer(client, ServerRoute.toPlainServer(client));
                SqlSession session = open(primary)) {
            session.execute(sql, 0);
            session.execute("DO SLEEP(1)", 0); // MariaDB notes a first sighting in whole seconds.
            assertThat(server.digests()).isEmpty();
            AsRoot.run(
                    primary, "SET sql_log_bin = 0", "TRUNCATE performance_schema.events_statements_summary_by_digest");
            for (int i = 0; i < 5; i++) {
                session.execute(sql, 0);
            }
            session.execute("DO 1", 0); // A statement is counted only after its reply.
            assertThat(server.digests().orElseThrow())
                    .filteredOn(delta -> delta.schema().equals("shop") && delta.rowsSent() > 0)
                    .extracting(delta -> List.of(delta.executions(), delta.rowsSent()))
                    .containsExactly(List.of(5L, 15L));
        }
    }

    @Test
    void missingPrivilegesAreNamedAndLoadIsUnknown() throws Exception {
        ClusterConnection connection = connect(primary, "app");
        try (var _ = connection.client();
                Watching watching = new Watching(connection)) {
            ActivityTick tick = watching.until(each -> each.limitations().size() >= 3);
            assertThat(tick.moment().unread()).hasSize(1);
            assertThat(tick.limitations().keySet())
                    .extracting(Limitation::remedy)
                    .hasSize(3)
                    .allMatch(remedy -> remedy.startsWith("GRANT"));
        }
        assertThat(Watching.<LoadChart>reopened(
                                data, (history, all) -> history.load(all, Subject.CLUSTER, LoadDimension.WAIT, 5))
                        .points())
                .isEmpty();
    }

    @Test
    void aStatementHasTheKeyOfItsDigest() throws Exception {
        List<String> statements = List.of(
                "select distinct a.id, count(*) from account as a where a.id in (1, 2, 3) and note <> 'x' group by a.id order by 1 desc limit 5",
                "SELECT * FROM `account` WHERE id = -3 OR note IS NOT NULL OR note = NULL OR id - 1 > +2 LIMIT 10, 20",
                "select substring(note, 1, 2), current_timestamp, now(), cast(id as char(4)), user() from shop.account where note = _utf8mb4'é'",
                "insert ignore into account (id, note) values (1, 'a'), (2, \"b\")",
                "select id from account where now() > now() - interval 5 minute and note rlike 'a' and id between 1 and 0x10 and id = @v",
                "/* app=x */ update account set note = x'41' where id = 1e3 and (id, note) in ((1, 'a'), (2, 'b'))");
        try (SqlSession session = open(primary);
                SqlSession dba = JdbcSession.open(new Endpoint("127.0.0.1", primary.port(), "dba", "pw"), "")) {
            String id = session.query("SELECT CONNECTION_ID()").column(0).getFirst();
            for (String sql : statements) {
                session.execute(sql, 0);
                String digest = await().until(
                                () -> TextRows.read(
                                        dba,
                                        "SELECT digest_text FROM performance_schema.events_statements_current JOIN performance_schema.threads USING (thread_id) WHERE processlist_id = "
                                                + id + " AND end_event_id IS NOT NULL"),
                                rows -> !rows.isEmpty())
                        .getFirst()
                        .getFirst();
                WatchedStatement named =
                        StatementNamer.name("shop", "", digest, false).statement();
                assertThat(named.key())
                        .as(digest)
                        .isEqualTo(StatementNamer.name("shop", sql, "", false)
                                .statement()
                                .key());
                assertThat(named.planSql()).as(named.text()).isPresent();
            }
        }
    }
}
