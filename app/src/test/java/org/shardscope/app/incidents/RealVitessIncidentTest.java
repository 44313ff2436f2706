package org.shardscope.app.incidents;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.incidents.history.StatementTable;
import org.shardscope.app.incidents.sampling.ActivityTick;
import org.shardscope.app.incidents.session.LockNode;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.testing.Connections;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.Endpoint;
import org.shardscope.client.JdbcSession;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.topology.Shard;

/** Needs a Vitess and a scratch keyspace, in whose first shard it makes a table. */
class RealVitessIncidentTest {
    private static final String TABLE = "shardscope_incident";

    @TempDir
    Path data;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBlockerIsNamedThroughAReadOnlyConnection(boolean withVtctld) throws Exception {
        ClusterConnection whole = Connections.realVitess(data);
        String keyspace = Connections.scratchKeyspace();
        Shard shard = whole.topology()
                .current()
                .keyspace(keyspace)
                .orElseThrow()
                .servingShards()
                .getLast();
        Endpoint gateway = whole.client().gateway();
        StagedIncident.Sessions onShard = () -> {
            SqlSession session = JdbcSession.open(gateway, "");
            session.execute("USE " + SqlSession.quoteName(keyspace + ":" + shard.name()), 0);
            return session;
        };
        ClusterConnection connection = withVtctld ? whole : Connections.to(ClusterAddress.vitess(gateway), data);
        connection.setReadOnly(true);
        try (var _ = whole.client();
                var _ = connection.client();
                SqlSession setUp = onShard.open()) {
            setUp.execute("CREATE TABLE " + TABLE + " (id INT PRIMARY KEY, note TEXT)", 0);
            try {
                setUp.execute("INSERT INTO " + TABLE + " VALUES (1, '')", 0);
                try (Watching watching = new Watching(connection);
                        StagedIncident incident = new StagedIncident(onShard, TABLE, watching)) {
                    LockNode root = watching.blocker(StagedIncident.WAITERS);
                    incident.printDelay(watching);
                    assertThat(root.seen().server().tablet())
                            .isEqualTo(shard.primary().orElseThrow().alias());
                    assertThat(root.seen().statement().orElseThrow().text())
                            .isEqualTo("update " + TABLE + " set note = ? where id = ?");
                    ActivityTick tick =
                            watching.until(each -> each.moment().unread().isEmpty());
                    assertThat(tick.read())
                            .hasSameSizeAs(connection.topology().current().tablets());
                    assertThat(tick.limitations()).isEmpty();
                    assertThat(tick.moment().sessions())
                            .as("replicas' workers, which wait for work after a BEGIN")
                            .noneMatch(seen -> seen.isActive()
                                    && seen.statement()
                                            .filter(statement ->
                                                    statement.text().equals("BEGIN"))
                                            .isPresent()
                                    && seen.session().seconds() > 5);

                    assertThat(watching.kill(root.seen()).done()).isFalse();
                    connection.setReadOnly(false);
                    assertThat(watching.kill(root.seen()).done()).isEqualTo(withVtctld);
                    incident.blocker.close();
                    incident.awaitWaitersDone();
                }
            } finally {
                setUp.execute("DROP TABLE " + TABLE, 0);
            }
        }
        StagedIncident.assertExplained(data, TABLE);
        StatementTable table =
                Watching.reopened(data, (history, all) -> history.statements(all, Subject.ofKeyspace(keyspace)));
        assertThat(table.rows())
                .filteredOn(
                        row -> row.statement().text().toLowerCase(Locale.ROOT).contains(TABLE + " set note = concat"))
                .singleElement()
                .satisfies(row -> {
                    assertThat(row.totals().orElseThrow().executions()).isEqualTo(2);
                    assertThat(row.totals().orElseThrow().p99Seconds()).isPositive();
                });
    }
}
