package org.shardscope.app.health.quick;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.shardscope.app.health.check.Severity.CRITICAL;
import static org.shardscope.app.health.check.Severity.WARNING;

import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.app.health.check.ServerSet;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.Endpoint;
import org.shardscope.client.admin.Backup;
import org.shardscope.client.admin.StuckTransaction;
import org.shardscope.client.admin.replication.ServerStatus;
import org.shardscope.client.admin.replication.ShardStatus;
import org.shardscope.client.admin.replication.TabletStatus;
import org.shardscope.client.admin.schema.Migration;
import org.shardscope.client.admin.workflow.Flow;
import org.shardscope.client.admin.workflow.Traffic;
import org.shardscope.client.admin.workflow.Workflow;
import org.shardscope.client.gtid.GtidSet;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;
import replicationdata.Replicationdata;

/** The checks whose faults take days to arise, or servers that a test lacks. Each is given its facts. */
class QuickChecksTest {
    private static final String UUID_1 = "11111111-1111-1111-1111-111111111111";
    private static final Shard SHARD = new Shard("shop", "-80", true, List.of());

    private static <C extends HealthCheck> List<String> said(C check, BiConsumer<C, CheckOutcome> judging) {
        CheckOutcome outcome = new CheckOutcome(check);
        judging.accept(check, outcome);
        return Stream.concat(
                        outcome.findings().stream().map(finding -> finding.severity() + " " + finding.subject()),
                        outcome.unchecked().stream().map(each -> "UNCHECKED " + each.subject()))
                .toList();
    }

    private static Optional<Instant> daysAgo(int days) {
        return Optional.of(Instant.now().minus(Duration.ofDays(days)).minusSeconds(60));
    }

    private static TabletStatus tablet(
            String alias, TabletType type, UnaryOperator<Replicationdata.FullStatus.Builder> status) {
        return new TabletStatus(
                new Tablet(alias, type, Optional.empty()),
                Optional.of(new ServerStatus(
                        status.apply(Replicationdata.FullStatus.newBuilder()).build())),
                "",
                Optional.empty(),
                Optional.empty());
    }

    private static TabletStatus replica(String alias, int threads, String error) {
        return tablet(
                alias,
                TabletType.REPLICA,
                status -> status.setReplicationStatus(Replicationdata.Status.newBuilder()
                        .setIoState(3)
                        .setSqlState(threads)
                        .setLastSqlError(error)
                        .setReplicationLagSeconds(900)));
    }

    private static ShardStatus shard(TabletStatus... tablets) {
        return new ShardStatus(
                new Shard(
                        "shop",
                        "-80",
                        true,
                        Stream.of(tablets).map(TabletStatus::tablet).toList()),
                List.of(tablets));
    }

    private static List<String> availability(TabletStatus... tablets) {
        return said(new ShardAvailability(), (check, outcome) -> check.judge(shard(tablets), WARNING, outcome));
    }

    @Test
    void aShardNeedsAPrimaryAndAReplicaThatMayLag() {
        TabletStatus primary = tablet("p", TabletType.PRIMARY, status -> status);
        TabletStatus lagging = replica("r", 3, "");
        assertThat(availability(primary, lagging)).isEmpty();
        assertThat(availability(lagging)).containsExactly("CRITICAL shop/-80");
        assertThat(availability(tablet("p", TabletType.PRIMARY, status -> status.setReadOnly(true)), lagging))
                .containsExactly("CRITICAL shop/-80");
        assertThat(availability(primary, replica("r", 1, "1062"))).containsExactly("WARNING shop/-80 replicas");
        assertThat(availability(primary, lagging, replica("failed", 1, "1062"), replica("stopped", 1, "")))
                .containsExactly("WARNING failed", "NOTE stopped");
        assertThat(availability(primary, tablet("b", TabletType.BACKUP, status -> status)))
                .containsExactly("NOTE shop/-80 replicas");
    }

    @Test
    void errantGtidsThatCannotBeToldAreNotChecked() {
        TabletStatus unknown = replica("unknown", 3, "");
        TabletStatus errant = new TabletStatus(
                replica("errant", 3, "").tablet(),
                unknown.server(),
                "",
                Optional.of(new GtidSet.Transactions(1, UUID_1 + ":5")),
                Optional.empty());
        assertThat(said(new ErrantGtids(), (check, outcome) -> check.judge(shard(errant, unknown), outcome)))
                .containsExactly("WARNING errant", "UNCHECKED unknown");
    }

    private static List<String> ofServers(
            ServerSetCheck check, Map<String, String> primary, Map<String, String> replica) {
        ServerSet set = new ServerSet(
                "shop/-80",
                "shop",
                List.of(new ServerSet.Member("p", true, primary), new ServerSet.Member("r", false, replica)));
        return said(check, (_, outcome) -> check.judge(List.of(set), outcome));
    }

    @Test
    void semiSyncIsCriticalOnlyWhereCommitsHang() {
        BiFunction<String, String, List<String>> with = (clients, timeout) -> ofServers(
                new SemiSync(),
                Map.of(
                        "rpl_semi_sync_source_enabled",
                        "ON",
                        "rpl_semi_sync_source_status",
                        "ON",
                        "rpl_semi_sync_source_wait_for_replica_count",
                        "2",
                        "rpl_semi_sync_source_clients",
                        clients,
                        "rpl_semi_sync_source_timeout",
                        timeout),
                Map.of());
        assertThat(with.apply("2", "18446744073709551615")).isEmpty();
        assertThat(with.apply("1", "18446744073709551615")).containsExactly("CRITICAL shop/-80");
        assertThat(with.apply("1", "10000")).containsExactly("WARNING shop/-80");
    }

    @Test
    void onlyAnOlderReplicaIsAWarning() {
        assertThat(ofServers(new MixedVersions(), Map.of("version", "8.4.3-log"), Map.of("version", "8.4.3")))
                .isEmpty();
        assertThat(ofServers(
                        new MixedVersions(), Map.of("version", "10.6.1-MariaDB"), Map.of("version", "10.11.1-MariaDB")))
                .containsExactly("NOTE shop");
        assertThat(ofServers(new MixedVersions(), Map.of("version", "8.4.3"), Map.of("version", "8.0.40")))
                .containsExactly("WARNING shop");
    }

    @Test
    void settingsAreComparedByWhatTheyMean() {
        assertThat(ofServers(
                        new DifferingSettings(),
                        Map.of(
                                "time_zone",
                                "SYSTEM",
                                "system_time_zone",
                                "CET",
                                "sync_binlog",
                                "1",
                                "tx_isolation",
                                "READ-COMMITTED"),
                        Map.of("time_zone", "SYSTEM", "system_time_zone", "UTC", "sync_binlog", "0")))
                .containsExactly("WARNING shop/-80 time_zone", "NOTE shop/-80 sync_binlog");
    }

    @Test
    void anIncompleteBackupDoesNotCount() {
        BiFunction<Integer, Backup.Condition, Backup> backup =
                (days, condition) -> new Backup("shop", "-80", "b" + days, daysAgo(days), "", condition);
        Function<List<Backup>, List<String>> of = backups ->
                said(new BackupAge(Instant.now()), (check, outcome) -> check.judge(SHARD, backups, WARNING, outcome));
        assertThat(of.apply(List.of(backup.apply(1, Backup.Condition.UNCHECKED))))
                .isEmpty();
        assertThat(of.apply(List.of())).containsExactly("WARNING shop/-80");
        assertThat(of.apply(
                        List.of(backup.apply(0, Backup.Condition.INCOMPLETE), backup.apply(8, Backup.Condition.SOUND))))
                .containsExactly("WARNING shop/-80");
    }

    private static List<String> workflow(Flow.State state, int idleDays, int lagMinutes, Traffic.Share switched) {
        Flow flow = new Flow(
                "shop",
                "w",
                List.of(new Flow.Feed("0", "-80", state, false, 0, false, "")),
                Optional.of(Duration.ofMinutes(lagMinutes)),
                daysAgo(idleDays),
                true);
        Workflow.Side side = new Workflow.Side("shop", List.of());
        Workflow workflow = new Workflow(
                Workflow.Kind.RESHARD,
                Workflow.Extent.ALL_ROWS,
                side,
                side,
                List.of(),
                flow,
                Optional.empty(),
                new Traffic(switched, switched, switched));
        return said(new StalledWorkflows(Instant.now()), (check, outcome) -> check.judge(workflow, outcome));
    }

    @Test
    void aWorkflowIsStuckOrForgottenOnlyAfterATime() {
        assertThat(workflow(Flow.State.FOLLOWING, 0, 5, Traffic.Share.NONE)).isEmpty();
        assertThat(workflow(Flow.State.COPYING, 0, 0, Traffic.Share.NONE)).isEmpty();
        assertThat(workflow(Flow.State.FROZEN, 2, 0, Traffic.Share.ALL)).isEmpty();
        assertThat(workflow(Flow.State.STOPPED, 0, 0, Traffic.Share.NONE)).containsExactly("NOTE shop.w");
        assertThat(List.of(
                        workflow(Flow.State.ERROR, 0, 0, Traffic.Share.NONE),
                        workflow(Flow.State.STOPPED, 1, 0, Traffic.Share.NONE),
                        workflow(Flow.State.COPYING, 1, 0, Traffic.Share.NONE),
                        workflow(Flow.State.FOLLOWING, 0, 61, Traffic.Share.NONE),
                        workflow(Flow.State.FROZEN, 7, 0, Traffic.Share.ALL)))
                .containsOnly(List.of("WARNING shop.w"));
    }

    private static Migration migration(String table, Migration.State state, int days) {
        return new Migration(
                "shop",
                "u" + days,
                table,
                "alter",
                "vitess",
                daysAgo(days),
                List.of(new Migration.ShardRun("-80", true, state, 0, 0, Optional.empty(), false, false, "")));
    }

    @Test
    void aFailedMigrationIsForgottenOnceAnotherFollows() {
        assertThat(said(
                        new StalledMigrations(Instant.now()),
                        (check, outcome) -> check.judge(
                                List.of(
                                        migration("a", Migration.State.RUNNING, 0),
                                        migration("a", Migration.State.FAILED, 1),
                                        migration("b", Migration.State.FAILED, 1),
                                        migration("c", Migration.State.AWAITING_COMPLETION, 2),
                                        migration("d", Migration.State.COMPLETE, 3)),
                                outcome)))
                .containsExactly("NOTE shop.b u1", "WARNING shop.c u2");
    }

    @Test
    void findsTransactionsThatWereLeft() {
        assertThat(said(
                        new UnresolvedCommits(),
                        (check, outcome) -> check.judge(
                                "shop",
                                List.of(new StuckTransaction(
                                        "shop:-80:1",
                                        StuckTransaction.Decision.COMMIT,
                                        daysAgo(0),
                                        List.of("shop/80-"))),
                                outcome)))
                .containsExactly("CRITICAL shop:-80:1");
        assertThat(said(
                        new IdleTransactions(Duration.ofMinutes(10)),
                        (check, outcome) -> check.judge(
                                "db",
                                List.of(
                                        List.of("1", "700", "3", "app"),
                                        List.of("2", "700", "0", "app"),
                                        List.of("3", "5", "3", "app")),
                                outcome)))
                .containsExactly("WARNING db connection 1");
    }

    @Test
    void readsVtorcsPageOfEitherName() throws Exception {
        HttpServer vtorc = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        byte[] page = """
                [{"AnalyzedInstanceAlias": "zone1-0000000020", "AnalyzedKeyspace": "shop", "AnalyzedShard": "-80", "Analysis": "DeadPrimary"},
                 {"AnalyzedInstanceAlias": "zone1-0000000030", "Analysis": "NoProblem"}]""".getBytes(UTF_8);
        vtorc.start();
        HealthCheck check = new VtorcProblems(
                Optional.of(URI.create("http://127.0.0.1:" + vtorc.getAddress().getPort())));
        try (ClusterClient client = new ClusterClient(ClusterAddress.vitess(
                new Endpoint("127.0.0.1", vtorc.getAddress().getPort(), "", "")))) {
            assertThat(check.run(new ClusterFacts(client)).unchecked())
                    .singleElement()
                    .matches(each -> each.reason().contains("404"));
            for (String path : List.of("/api/replication-analysis", "/api/detection-analysis")) {
                vtorc.createContext(path, exchange -> {
                    exchange.sendResponseHeaders(200, page.length);
                    exchange.getResponseBody().write(page);
                    exchange.close();
                });
                assertThat(check.run(new ClusterFacts(client)).findings())
                        .singleElement()
                        .matches(finding -> finding.severity() == CRITICAL
                                && finding.subject().equals("zone1-0000000020"));
                vtorc.removeContext(path);
            }
        } finally {
            vtorc.stop(0);
        }
    }
}
