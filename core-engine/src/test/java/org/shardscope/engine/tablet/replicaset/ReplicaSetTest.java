package org.shardscope.engine.tablet.replicaset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardscope.engine.tablet.Eventually.eventually;
import static org.shardscope.engine.tablet.ShardFixture.asGateway;
import static org.shardscope.engine.tablet.ShardFixture.asRoot;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.service.Loopback;
import org.shardscope.engine.tablet.HttpAnswer;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.ShardFixture;
import org.shardscope.engine.tablet.query.BranchHandover;
import org.shardscope.engine.tablet.server.ChildProcess;
import org.shardscope.engine.tablet.server.ServerBinary;
import org.shardscope.engine.wire.ServerAddress;
import org.shardscope.engine.wire.ServerConnection;

@ParameterizedClass
@MethodSource("org.shardscope.engine.tablet.ShardFixture#servers")
class ReplicaSetTest {
    @TempDir
    static Path folder;

    private static ShardFixture shard;

    @Parameter
    ServerBinary binary;

    @BeforeParameterizedClassInvocation
    static void start(ServerBinary binary) throws InterruptedException {
        shard = new ShardFixture(binary, folder.resolve(binary.toString()));
    }

    @AfterParameterizedClassInvocation(injectArguments = false)
    static void stop() {
        shard.close();
    }

    @BeforeEach
    void settle() throws Exception {
        eventually(shard::awaitReplica);
    }

    @Test
    void writesReachTheReplicaWhichTakesNoneItself() throws Exception {
        asGateway(
                shard.primary(), "CREATE TABLE word (w VARCHAR(9) PRIMARY KEY)", "INSERT INTO word VALUES ('Maße 🍣')");
        shard.awaitReplica();
        assertThat(asGateway(shard.replica(), "SELECT w FROM word")).containsExactly("Maße 🍣");
        assertThatThrownBy(() -> asGateway(shard.replica(), "DELETE FROM word")).hasMessageContaining("read-only");
    }

    @Test
    void everyAccountNeedsAPassword() {
        for (LocalTablet tablet : List.of(shard.primary(), shard.replica())) {
            assertThat(asRoot(tablet, "SELECT CONCAT(user, '@', host) FROM mysql.user WHERE user NOT LIKE 'm%.%'"))
                    .containsExactlyInAnyOrder("root@127.0.0.1", "vt_app@127.0.0.1", "vt_repl@127.0.0.1");
            for (String user : List.of("root", "vt_app", "vt_repl")) {
                ServerAddress noPassword =
                        new ServerAddress(Loopback.HOST, tablet.server().port(), user, "", "");
                assertThatThrownBy(() -> ShardFixture.run(noPassword, "SELECT 1"))
                        .hasMessageContaining("Access denied");
            }
            assertThat(asRoot(tablet, "SELECT @@bind_address")).containsExactly("127.0.0.1");
        }
    }

    @Test
    void theGatewayAccountHasScratchSpaceButNoControl() {
        assertThat(asGateway(
                        shard.replica(),
                        "XA RECOVER",
                        "SET sql_log_bin = 0",
                        "CREATE TEMPORARY TABLE _vt_gather.t SELECT 7 AS n",
                        "SELECT n FROM _vt_gather.t"))
                .containsExactly("7");
        for (String statement : List.of(
                "SELECT * FROM mysql.user",
                "DELETE FROM _vt.heartbeat",
                "SET GLOBAL read_only = ON",
                "CREATE DATABASE myxshop",
                "SELECT 1 INTO OUTFILE 'x'",
                "SHUTDOWN")) {
            assertThatThrownBy(() -> asGateway(shard.primary(), statement), statement)
                    .hasMessageContaining("denied");
        }
    }

    @Test
    void aStoppedReplicaThrottlesItsShardButNotThePrimaryItself() throws Exception {
        URI primary = shard.primary().httpUri();
        shard.setApplier(false);
        try {
            eventually(() -> {
                HttpAnswer check = HttpAnswer.get(primary, "/throttler/check?app=job");
                assertThat(check.status()).isEqualTo(429);
                JsonNode body = check.json();
                assertThat(body.get("StatusCode").intValue()).isEqualTo(429);
                assertThat(body.get("ResponseCode").intValue()).isEqualTo(2);
                assertThat(body.get("Value").doubleValue()).isGreaterThan(1);
                assertThat(body.get("Threshold").doubleValue()).isEqualTo(1);
                assertThat(body.at("/Metrics/default/Message").textValue()).isEqualTo("threshold exceeded");
                assertThat(HttpAnswer.get(primary, "/throttler/check-self").status())
                        .isEqualTo(200);
                assertThat(HttpAnswer.get(shard.replica().httpUri(), "/throttler/check-self")
                                .status())
                        .isEqualTo(429);
                JsonNode status = HttpAnswer.get(primary, "/throttler/status").json();
                assertThat(status.at("/AggregatedMetrics/shard~1lag/Value").doubleValue())
                        .isGreaterThan(1);
                assertThat(status.at("/RecentApps/job/StatusCode").intValue()).isEqualTo(429);
            });
        } finally {
            shard.setApplier(true);
        }
        eventually(() ->
                assertThat(HttpAnswer.get(primary, "/throttler/check").status()).isEqualTo(200));
    }

    @Test
    void httpOnlyReads() throws Exception {
        URI primary = shard.primary().httpUri();
        assertThat(HttpAnswer.get(primary, "/throttler/throttle-app?app=job&duration=1h")
                        .status())
                .isEqualTo(404);
        assertThat(HttpAnswer.request("POST", primary, "/throttler/check").status())
                .isEqualTo(405);
        assertThat(HttpAnswer.request("HEAD", primary, "/throttler/check?app=job&m=nope"))
                .isEqualTo(new HttpAnswer(404, ""));
        eventually(() -> assertThat(HttpAnswer.get(primary, "/healthz")).isEqualTo(new HttpAnswer(200, "ok\n")));
        JsonNode variables = HttpAnswer.get(primary, "/debug/vars").json();
        assertThat(variables.get("TabletAlias").textValue()).isEqualTo("local-0000000100");
        assertThat(variables.get("TabletType").textValue()).isEqualTo("primary");
        assertThat(variables.get("HeartbeatWrites").longValue()).isPositive();
        assertThat(variables.at("/Queries/TotalCount").asText())
                .as("housekeeping is not counted")
                .isEqualTo("0");
    }

    @Test
    void aFrozenReplicaIsAnErrorAndNotZeroLag() throws Exception {
        long pid = shard.replica().server().pid();
        ChildProcess.signal(pid, "STOP");
        try {
            eventually(() -> {
                HttpAnswer check = HttpAnswer.get(shard.primary().httpUri(), "/throttler/check");
                assertThat(check.status()).isEqualTo(500);
                assertThat(check.json().get("Message").textValue()).isEqualTo("local-0000000101 does not answer");
            });
            JsonNode variables =
                    HttpAnswer.get(shard.replica().httpUri(), "/debug/vars").json();
            assertThat(variables.has("HeartbeatCurrentLagNs")).isFalse();
            assertThat(variables.get("TabletStateName").textValue()).isEqualTo("NOT_SERVING");
        } finally {
            ChildProcess.signal(pid, "CONT");
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void theReplicaIsNicerButInTheSameSession() throws Exception {
        int session = 3;
        int niceness = 16;
        List<String> primary = processStatus(shard.primary());
        List<String> replica = processStatus(shard.replica());
        assertThat(replica.get(session)).isEqualTo(primary.get(session));
        assertThat(Integer.parseInt(replica.get(niceness)))
                .isEqualTo(Math.min(19, Integer.parseInt(primary.get(niceness)) + 10));
    }

    private static List<String> processStatus(LocalTablet tablet) throws Exception {
        String stat = Files.readString(Path.of("/proc/" + tablet.server().pid() + "/stat"));
        return List.of(stat.substring(stat.lastIndexOf(')') + 2).split(" "));
    }

    @Test
    void binlogsAreKeptUntilAppliedAndNoLonger() throws Exception {
        shard.setApplier(false);
        try {
            asGateway(shard.primary(), "CREATE TABLE bulk (id INT PRIMARY KEY, b LONGBLOB)");
            for (int id = 0; id < 10; id++) {
                asGateway(shard.primary(), "INSERT INTO bulk VALUES (" + id + ", REPEAT('x', 4500000))");
            }
            assertThat(asRoot(shard.primary(), "SHOW BINARY LOGS")).hasSizeGreaterThan(5);
        } finally {
            shard.setApplier(true);
        }
        long replicaPid = shard.replica().server().pid();
        eventually(() -> {
            assertThat(asRoot(shard.primary(), "SHOW BINARY LOGS")).hasSize(1);
            assertThat(asRoot(shard.replica(), "SHOW BINARY LOGS")).hasSize(1);
            assertThat(asGateway(shard.replica(), "SELECT COUNT(*) FROM bulk")).containsExactly("10");
        });
        assertThat(shard.replica().server().pid()).as("no rebuild was needed").isEqualTo(replicaPid);
        asGateway(shard.primary(), "DROP TABLE bulk");
    }

    @Test
    void aReplicaThatCannotApplyIsRebuiltWithThePrimarysPreparedBranch() throws Exception {
        asGateway(shard.primary(), "CREATE TABLE drift (id INT PRIMARY KEY)");
        shard.awaitReplica();
        asRoot(shard.replica(), "SET sql_log_bin = 0", "INSERT INTO my_shop.drift VALUES (1), (99)");
        asGateway(
                shard.primary(),
                "XA START 'open'",
                "INSERT INTO drift VALUES (2)",
                "XA END 'open'",
                "XA PREPARE 'open'");
        long primaryPid = shard.primary().server().pid();
        asGateway(shard.primary(), "INSERT INTO drift VALUES (1)");
        eventually(() ->
                assertThat(asGateway(shard.replica(), "SELECT id FROM drift")).containsExactly("1"));
        asGateway(shard.primary(), "XA COMMIT 'open'");
        eventually(() ->
                assertThat(asGateway(shard.replica(), "SELECT id FROM drift")).containsExactly("1", "2"));
        assertThat(shard.primary().server().pid()).isEqualTo(primaryPid);
    }

    @Test
    void aBranchIsHandedOverOnlyOnceItsConnectionHasGone() throws Exception {
        Assumptions.assumeTrue(binary.kind() == ServerKind.MARIADB);
        asGateway(shard.primary(), "CREATE TABLE handed (id INT PRIMARY KEY)");
        ServerAddress address = shard.primary().queryService().address();
        try (ServerConnection owner = ServerConnection.open(address);
                ServerConnection heir = ServerConnection.open(address)) {
            Stream.of("XA START 'h'", "INSERT INTO handed VALUES (1)", "XA END 'h'", "XA PREPARE 'h'")
                    .forEach(owner::update);
            BranchHandover handover = new BranchHandover(heir, id -> id != owner.id());
            assertThat(handover.isDone()).isFalse();
            assertThat(new BranchHandover(heir, _ -> true).isDone()).isTrue();

            owner.abort();
            eventually(() -> assertThat(handover.isDone()).isTrue());
            heir.update("XA COMMIT 'h'");
        }
        assertThat(asGateway(shard.primary(), "SELECT id FROM handed")).containsExactly("1");
    }

    @Test
    void aReplicaWithAnOrphanedBranchIsRebuilt() throws Exception {
        asGateway(shard.primary(), "CREATE TABLE orphan (id INT PRIMARY KEY)");
        shard.awaitReplica();
        asRoot(
                shard.replica(),
                "SET sql_log_bin = 0",
                "XA START 'lost'",
                "INSERT INTO my_shop.orphan VALUES (1)",
                "XA END 'lost'",
                "XA PREPARE 'lost'");
        eventually(() -> assertThat(asRoot(shard.replica(), "XA RECOVER")).isEmpty());
        assertThat(asGateway(shard.replica(), "SELECT id FROM orphan")).isEmpty();
    }
}
