package org.shardscope.app.monitor.recorder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.awaitility.Awaitility.await;

import io.vitess.proto.Topodata;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.actions.Action;
import org.shardscope.app.actions.AuditLog;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterSource;
import org.shardscope.app.connections.LocalClusterSource;
import org.shardscope.app.monitor.backfill.Backfill;
import org.shardscope.app.monitor.backfill.BackfillLimits;
import org.shardscope.app.monitor.history.History;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.client.Vtctld;
import org.shardscope.client.admin.Admin;
import org.shardscope.client.admin.schema.SchemaChange;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.engine.control.LocalCluster;
import vtctldata.Vtctldata;

/** A day's troubles on a local cluster of its own, recorded with no window. */
class RecorderTest {
    private static final Duration LIMIT = Duration.ofMinutes(2);

    private final List<String> alerts = new CopyOnWriteArrayList<>();
    private ClusterConnection connection;
    private History history;
    private Admin admin;

    private void awaitEvent(String pattern) {
        await().atMost(LIMIT)
                .untilAsserted(() -> assertThat(history.events(new Interval(0, Long.MAX_VALUE)))
                        .extracting(Event::text)
                        .anyMatch(text -> text.matches(pattern)));
    }

    @Test
    void recordsWhatHappensAndTheBackfillFollowsAReshard(@TempDir Path folder) throws Exception {
        ClusterSource source = new LocalClusterSource(folder);
        try {
            connection = source.open(_ -> {});
            admin = new Admin(connection.client());
            LocalCluster cluster = connection.local().orElseThrow();
            history = new History(connection.dataFolder());
            try (var _ = history;
                    var _ = new Recorder(connection, history, new Recorder.Listener() {
                        @Override
                        public void alerted(List<Event> raised) {
                            raised.forEach(alert -> alerts.add(alert.text()));
                        }
                    })) {
                cluster.topology().learners().set("shop", Set.of("product"));
                assertThat(backfill().run(_ -> {}).ending()).isEqualTo(Backfill.Ending.TIME_UP);
                cluster.topology().learners().remove("shop");

                Shard last = connection.topology().read().shards().getLast();
                Tablet replica = last.replicas().getFirst();
                admin.tablets().stopReplication(replica);
                changeDefinitions();
                AuditLog.of(connection)
                        .run(new Action("Kill a query on -80", "", "Kill", _ -> "It was stopped."), _ -> {});
                awaitEvent("Kill a query on -80, by .*It was stopped.");
                awaitEvent("The schema of shop changed: added twins.");
                awaitEvent("The VSchema of shop changed: added twins.");
                awaitEvent("The migration of shop.twins has failed: .*");
                await().atMost(LIMIT)
                        .untilAsserted(() -> assertThat(alerts)
                                .contains("Replication is stopped on %s of %s.".formatted(replica.alias(), last.id())));
                admin.tablets().startReplication(replica);
                awaitEvent("Replication runs again on " + replica.alias() + ".*");

                cluster.drills().kill(replica.alias());
                Backfill madeBefore = backfill();
                splitFirstShard();
                assertThat(madeBefore.run(_ -> {}).rows()).isPositive();
                awaitEvent("The database server of " + replica.alias() + " restarted.");
                awaitEvent("Writes to shop were switched from -80 to -40, 40-80.");
            }
        } finally {
            source.close();
        }
    }

    private Backfill backfill() {
        return new Backfill(connection, "shop", new BackfillLimits(Duration.ofSeconds(3), 5000, Long.MAX_VALUE));
    }

    private void changeDefinitions() throws Exception {
        var before = admin.vschemas().get("shop");
        admin.vschemas()
                .replace(
                        "shop",
                        before,
                        before.toBuilder()
                                .putTables("twins", before.getTablesOrThrow("backfill"))
                                .build());
        try (SqlSession session = connection.client().openSession("shop")) {
            session.execute("CREATE TABLE twins (id BIGINT PRIMARY KEY, age INT)", 0);
            session.execute("INSERT INTO twins VALUES (1, 300), (2, 300), (3, 300), (4, 300), (5, 300)", 0);
        }
        admin.migrations()
                .submit(new SchemaChange(
                        "shop", List.of("ALTER TABLE twins MODIFY age TINYINT"), SchemaChange.Strategy.ONLINE));
    }

    private void splitFirstShard() throws Exception {
        Vtctld vtctld = connection.client().vtctld();
        vtctld.call(
                LIMIT,
                stub -> stub.reshardCreate(Vtctldata.ReshardCreateRequest.newBuilder()
                        .setKeyspace("shop")
                        .setWorkflow("split")
                        .addSourceShards("-80")
                        .addAllTargetShards(List.of("-40", "40-80"))
                        .setAutoStart(true)
                        .build()));
        var everything = Vtctldata.WorkflowSwitchTrafficRequest.newBuilder()
                .setKeyspace("shop")
                .setWorkflow("split")
                .setEnableReverseReplication(true)
                .addAllTabletTypes(
                        List.of(Topodata.TabletType.PRIMARY, Topodata.TabletType.REPLICA, Topodata.TabletType.RDONLY))
                .build();
        await().atMost(LIMIT)
                .pollInterval(Duration.ofMillis(500))
                .untilAsserted(() -> assertThatNoException()
                        .isThrownBy(() -> vtctld.call(LIMIT, stub -> stub.workflowSwitchTraffic(everything))));
        vtctld.call(
                LIMIT,
                stub -> stub.moveTablesComplete(Vtctldata.MoveTablesCompleteRequest.newBuilder()
                        .setTargetKeyspace("shop")
                        .setWorkflow("split")
                        .build()));
    }
}
