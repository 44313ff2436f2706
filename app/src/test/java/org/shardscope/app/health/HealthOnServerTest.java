package org.shardscope.app.health;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.shardscope.app.health.check.Severity.CRITICAL;
import static org.shardscope.app.health.check.Severity.NOTE;
import static org.shardscope.app.health.check.Severity.WARNING;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.app.health.check.HealthFinding;
import org.shardscope.app.health.data.OrphanedChildren;
import org.shardscope.app.health.data.ScanJob;
import org.shardscope.app.health.quick.DifferingSettings;
import org.shardscope.app.health.quick.ErrantGtids;
import org.shardscope.app.health.quick.IdHeadroom;
import org.shardscope.app.health.quick.IdleTransactions;
import org.shardscope.app.health.quick.MissingPrimaryKeys;
import org.shardscope.app.health.quick.MixedVersions;
import org.shardscope.app.health.quick.RedundantIndexes;
import org.shardscope.app.health.quick.SemiSync;
import org.shardscope.app.health.quick.UnusedIndexes;
import org.shardscope.app.health.quick.WritableReplicas;
import org.shardscope.app.sqltext.ParsingJudge;
import org.shardscope.app.testing.AsRoot;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.Endpoint;
import org.shardscope.client.JdbcSession;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.support.FanOut;
import org.shardscope.client.support.JobControl;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Script;
import org.shardscope.engine.tablet.server.MysqlServer;
import org.shardscope.engine.tablet.server.ServerBinary;

/** A plain server with performance_schema on, and its replica. */
class HealthOnServerTest {
    private static MysqlServer primary;
    private static MysqlServer replica;
    private static ClusterClient client;
    private static boolean mariaDb;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        ServerBinary binary = Optional.ofNullable(System.getenv("SHARDSCOPE_MYSQLD"))
                .map(Path::of)
                .map(ServerBinary::at)
                .orElseGet(ServerBinary::find);
        mariaDb = binary.kind() == ServerKind.MARIADB;
        Function<Integer, MysqlServer> starter = id -> MysqlServer.standalone(
                binary,
                folder.resolve("server" + id),
                List.of(
                        "--server-id=" + id,
                        "--log-bin=binlog",
                        "--relay-log=relay",
                        "--report-host=127.0.0.1",
                        "--performance-schema=ON",
                        "--loose-gtid-mode=ON",
                        "--loose-enforce-gtid-consistency=ON"));
        List<MysqlServer> both =
                List.copyOf(FanOut.perform(List.of(1, 2), starter).answers().values());
        primary = both.get(0);
        replica = both.get(1);
        for (MysqlServer server : both) {
            AsRoot.run(
                    server,
                    "SET sql_log_bin = 0",
                    "CREATE DATABASE shop",
                    "CREATE USER dba IDENTIFIED BY 'pw'",
                    "GRANT ALL ON *.* TO dba",
                    "CREATE USER app IDENTIFIED BY 'pw'",
                    "GRANT SELECT ON shop.* TO app");
        }
        AsRoot.run(
                replica,
                "SET GLOBAL read_only = ON",
                (mariaDb
                                ? "CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_USER = 'dba', MASTER_PASSWORD = 'pw', MASTER_USE_GTID = slave_pos, MASTER_PORT = "
                                : "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_USER = 'dba', SOURCE_PASSWORD = 'pw', GET_SOURCE_PUBLIC_KEY = 1, SOURCE_PORT = ")
                        + primary.port(),
                "START REPLICA");
        client = as("dba");
        await().until(() -> new ClusterFacts(client)
                        .servers(new CheckOutcome(new SemiSync()))
                        .size()
                == 2);
    }

    private static ClusterClient as(String user) {
        ClusterClient opened =
                new ClusterClient(ClusterAddress.plainServer(new Endpoint("127.0.0.1", primary.port(), user, "pw")));
        opened.judgeStatementsBy(new ParsingJudge());
        opened.setReadOnly(true);
        return opened;
    }

    @AfterAll
    static void stop() {
        client.close();
        FanOut.each(List.of(replica, primary), MysqlServer::close);
    }

    @BeforeEach
    void reset() throws SqlFailure {
        AsRoot.run(primary, "DROP DATABASE shop", "CREATE DATABASE shop");
    }

    private static List<HealthFinding> findings(HealthCheck check) {
        CheckOutcome outcome = check.run(new ClusterFacts(client));
        assertThat(outcome.unchecked()).isEmpty();
        return outcome.findings();
    }

    private static void assertFoundAndCleared(HealthCheck check, String... subjects) throws SqlFailure {
        List<HealthFinding> findings = findings(check);
        assertThat(findings).extracting(HealthFinding::subject).containsExactlyInAnyOrder(subjects);
        for (HealthFinding finding : findings) {
            AsRoot.run(
                    primary,
                    Script.splitFile(
                                    ((Fix.Draft) finding.fix())
                                            .script()
                                            .replace("-- DELETE", "DELETE")
                                            .replace("-- ALTER", "ALTER")
                                            .replace("(...)", "(a)"),
                                    Dialect.MYSQL)
                            .stream()
                            .map(Script.Piece::text)
                            .toArray(String[]::new));
        }
        assertThat(findings(check)).isEmpty();
    }

    @Test
    void findsOnlyIndexesThatAnotherReplaces() throws Exception {
        AsRoot.run(primary, "USE shop", """
                CREATE TABLE `t``1` (id INT PRIMARY KEY, a INT, b INT, s VARCHAR(30), u INT, h INT, `desc` INT,
                  KEY of_id (id), KEY a (a), KEY ab (a, b), KEY ab_again (a, b), KEY ba_down (b, a DESC), KEY ba (b, a),
                  KEY s_short (s(5)), KEY s_long (s(10)), FULLTEXT KEY words (s), UNIQUE KEY u (u), KEY u_wide (u, a), UNIQUE KEY u_again (u),
                  KEY h (h), KEY hidden (h, a) %s, KEY d (`desc`), KEY da (`desc`, a))""".formatted(mariaDb ? "IGNORED" : "INVISIBLE"));
        assertFoundAndCleared(
                new RedundantIndexes(),
                Stream.of("of_id", "a", "ab_again", "s_short", "u_again", "d")
                        .map(key -> "shop.t`1 " + key)
                        .toArray(String[]::new));
    }

    @Test
    void findsTablesWithNoPrimaryKey() throws Exception {
        AsRoot.run(
                primary,
                "USE shop",
                "CREATE TABLE bare (a INT NOT NULL)",
                "CREATE TABLE keyed (a INT NOT NULL, UNIQUE KEY (a))",
                "CREATE VIEW v AS SELECT a FROM bare");
        assertThat(findings(new MissingPrimaryKeys()))
                .extracting(HealthFinding::severity)
                .containsExactly(WARNING, NOTE);
        assertFoundAndCleared(new MissingPrimaryKeys(), "shop.bare", "shop.keyed");
    }

    @Test
    void countsIdsThatWereUsedUpWithoutARow() throws Exception {
        AsRoot.run(
                primary,
                "USE shop",
                "CREATE TABLE burnt (id INT AUTO_INCREMENT PRIMARY KEY) AUTO_INCREMENT = 2000000000",
                "CREATE TABLE roomy (id INT UNSIGNED AUTO_INCREMENT PRIMARY KEY) AUTO_INCREMENT = 2000000000",
                "CREATE TABLE emptied (id TINYINT AUTO_INCREMENT PRIMARY KEY)",
                "INSERT INTO emptied VALUES (127)");
        assertThat(findings(new IdHeadroom()))
                .extracting(HealthFinding::severity)
                .containsExactly(WARNING, CRITICAL);
        AsRoot.run(primary, "TRUNCATE shop.emptied");
        assertFoundAndCleared(new IdHeadroom(), "shop.burnt.id");
    }

    @Test
    void anIndexIsUnusedOnlyIfNoServerUsesIt() throws Exception {
        AsRoot.run(
                primary,
                "USE shop",
                "CREATE TABLE parent (id INT PRIMARY KEY)",
                "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT, c INT UNIQUE, p INT, KEY idle (a), KEY busy (b), FOREIGN KEY (p) REFERENCES parent (id))",
                "INSERT INTO t VALUES (1, 1, 1, 1, NULL)");
        await().ignoreExceptions().untilAsserted(() -> {
            AsRoot.run(replica, "SELECT id FROM shop.t FORCE INDEX (busy) WHERE b = 1");
            assertThat(findings(new UnusedIndexes()))
                    .singleElement()
                    .matches(finding -> finding.message().matches(".* \\d+ s observed."));
        });
        assertFoundAndCleared(new UnusedIndexes(), "shop.t idle");
    }

    @Test
    void findsOrphansOverManyChunksByTheParentsCollation() throws Exception {
        AsRoot.run(
                primary,
                "USE shop",
                "CREATE TABLE parent (name VARCHAR(9), n INT, PRIMARY KEY (name, n)) CHARSET latin1",
                "CREATE TABLE child (id INT PRIMARY KEY, name VARCHAR(9), n INT, CONSTRAINT up FOREIGN KEY (name, n) REFERENCES parent (name, n)) CHARSET latin1",
                IntStream.range(0, 2000)
                        .mapToObj(n -> "('é', " + n + ")")
                        .collect(joining(", ", "INSERT INTO parent VALUES ", "")),
                "SET foreign_key_checks = 0",
                IntStream.rangeClosed(1, 10_001)
                        .mapToObj(id -> "(%d, 'É ', %d)".formatted(id, id % 5000 <= 1 ? -id : id % 2000))
                        .collect(joining(", ", "INSERT INTO child VALUES ", "")));
        HealthCheck check = new OrphanedChildren(new ScanJob(new JobControl(), Set.of(), _ -> {}, Duration.ZERO));
        assertThat(findings(check).getFirst().evidence())
                .map(line -> line.split(",", 2)[0])
                .containsExactly("id = 1", "id = 5000", "id = 5001", "id = 10000", "id = 10001");
        assertFoundAndCleared(check, "shop.child up");
    }

    @Test
    void comparesTheReplicaWithItsSource() throws Exception {
        List<HealthCheck> checks = List.of(
                new WritableReplicas(),
                new DifferingSettings(),
                new MixedVersions(),
                new SemiSync(),
                new ErrantGtids(),
                new IdleTransactions(Duration.ofMinutes(10)));
        assertThat(checks).flatMap(HealthOnServerTest::findings).isEmpty();

        AsRoot.run(
                replica,
                "SET GLOBAL read_only = OFF",
                "SET GLOBAL sql_mode = 'ANSI_QUOTES'",
                "STOP REPLICA SQL_THREAD",
                "SET @@session.sql_log_bin = 1",
                mariaDb ? "SET gtid_domain_id = 7" : "DO 0",
                "CREATE DATABASE errant",
                "START REPLICA SQL_THREAD");
        assertThat(checks)
                .flatMap(HealthOnServerTest::findings)
                .extracting(HealthFinding::check)
                .containsExactly("writable-replica", "settings", "errant-gtids");

        AsRoot.run(replica, "SET GLOBAL read_only = ON", "SET GLOBAL sql_mode = DEFAULT");
        assertThat(checks)
                .flatMap(HealthOnServerTest::findings)
                .extracting(HealthFinding::check)
                .containsExactly("errant-gtids");
    }

    @Test
    void findsATransactionThatIsLeftOpen() throws Exception {
        AsRoot.run(primary, "CREATE TABLE shop.t (id INT PRIMARY KEY)");
        HealthCheck check = new IdleTransactions(Duration.ZERO);
        try (SqlSession session = JdbcSession.open(new Endpoint("127.0.0.1", primary.port(), "dba", "pw"), "shop")) {
            session.execute("BEGIN", 0);
            session.execute("INSERT INTO t VALUES (1)", 0);
            // The server renews its list of transactions only when nobody has read it for a while.
            await().pollInterval(Duration.ofMillis(300))
                    .until(() -> findings(check).size() == 1);
            session.execute("ROLLBACK", 0);
            await().pollInterval(Duration.ofMillis(300))
                    .until(() -> findings(check).isEmpty());
        }
    }

    @Test
    void findsSemiSyncThatNoReplicaGives() throws Exception {
        String source = mariaDb ? "master" : "source";
        String follower = mariaDb ? "slave" : "replica";
        if (!mariaDb) {
            AsRoot.run(primary, "INSTALL PLUGIN rpl_semi_sync_source SONAME 'semisync_source.so'");
            AsRoot.run(replica, "INSTALL PLUGIN rpl_semi_sync_replica SONAME 'semisync_replica.so'");
        }
        AsRoot.run(primary, "SET GLOBAL rpl_semi_sync_%s_enabled = ON".formatted(source));
        assertThat(findings(new SemiSync())).hasSize(1);
        AsRoot.run(
                replica,
                "SET GLOBAL rpl_semi_sync_%s_enabled = ON".formatted(follower),
                "STOP REPLICA",
                "START REPLICA");
        await().untilAsserted(() -> assertThat(findings(new SemiSync())).isEmpty());
        AsRoot.run(primary, "SET GLOBAL rpl_semi_sync_%s_enabled = OFF".formatted(source));
    }

    @Test
    void whatAnAccountMayNotSeeIsNeverAPass() throws Exception {
        try (ClusterClient blind = as("app")) {
            assertThat(new HealthReport(new Checkup(blind, Optional.empty()).quick(), _ -> false).passed())
                    .isEmpty();
        }
        AsRoot.run(primary, "CREATE TABLE shop.t (id INT PRIMARY KEY, a INT, KEY (a))");
        try (ClusterClient app = as("app")) {
            HealthReport report = new HealthReport(new Checkup(app, Optional.empty()).quick(), _ -> false);
            assertThat(report.findings()).isEmpty();
            assertThat(report.passed())
                    .map(outcome -> outcome.check().id())
                    .containsExactlyInAnyOrder("id-headroom", "collation", "primary-key", "redundant-index");
        }
    }
}
