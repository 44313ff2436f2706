package org.shardscope.engine.control.workflow;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardscope.engine.tablet.Eventually.eventually;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.engine.wire.ServerConnection;
import vtctldata.Vtctldata.ApplySchemaRequest;
import vtctldata.Vtctldata.CancelSchemaMigrationRequest;
import vtctldata.Vtctldata.CompleteSchemaMigrationRequest;
import vtctldata.Vtctldata.ForceCutOverSchemaMigrationRequest;
import vtctldata.Vtctldata.GetSchemaMigrationsRequest;
import vtctldata.Vtctldata.LaunchSchemaMigrationRequest;
import vtctldata.Vtctldata.RetrySchemaMigrationRequest;
import vtctldata.Vtctldata.SchemaMigration;

/** Online schema changes, judged by a direct ALTER TABLE on one server. */
class OnlineAlterTest {
    private static final String VSCHEMA = Stream.of(
                    "busy", "shape", "lossy", "waits", "halved", "coded", "parent", "child", "made")
            .map("\"%s\": {\"column_vindexes\": [{\"column\": \"owner\", \"name\": \"hash\"}]}"::formatted)
            .collect(joining(
                    ",", "{\"sharded\": true, \"vindexes\": {\"hash\": {\"type\": \"hash\"}}, \"tables\": {", "}}"));

    private static Rig rig;

    @BeforeAll
    static void start(@TempDir Path temp) throws IOException {
        rig = new Rig(temp, VSCHEMA, 2, 0);
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    private static String submit(String strategy, String sql) {
        return rig.vtctld()
                .applySchema(ApplySchemaRequest.newBuilder()
                        .setKeyspace("app")
                        .setDdlStrategy(strategy)
                        .addSql(sql)
                        .build())
                .getUuidList(0);
    }

    private static List<SchemaMigration> onShards(String uuid) {
        return rig.vtctld()
                .getSchemaMigrations(GetSchemaMigrationsRequest.newBuilder()
                        .setKeyspace("app")
                        .setUuid(uuid)
                        .build())
                .getMigrationsList();
    }

    /** Waits for its end, and returns its message. */
    private static String await(String uuid, SchemaMigration.Status status) throws Exception {
        eventually(() -> assertThat(onShards(uuid)).hasSize(2).allMatch(SchemaMigration::hasCompletedAt));
        assertThat(onShards(uuid)).allMatch(migration -> migration.getStatus() == status);
        return onShards(uuid).getFirst().getMessage();
    }

    private static void awaitReady(String uuid) throws Exception {
        eventually(() -> assertThat(onShards(uuid))
                .allMatch(migration -> migration.getReadyToComplete() || migration.hasCompletedAt()));
        assertThat(onShards(uuid)).allMatch(migration -> migration.getStatus() == SchemaMigration.Status.RUNNING);
    }

    private static void complete(String uuid) throws Exception {
        rig.vtctld()
                .completeSchemaMigration(CompleteSchemaMigrationRequest.newBuilder()
                        .setKeyspace("app")
                        .setUuid(uuid)
                        .build());
        await(uuid, SchemaMigration.Status.COMPLETE);
    }

    @Test
    void keepsEveryWriteThroughARestartAndTheCutOver() throws Exception {
        rig.both(
                "CREATE TABLE busy (name VARCHAR(9) CHARACTER SET latin1 COLLATE latin1_swedish_ci PRIMARY KEY, owner INT NOT NULL, n INT, seat INT)");
        rig.both(IntStream.range(0, 3000)
                .mapToObj(i -> "('é%s', %s, 0, NULL)".formatted(i, i))
                .collect(joining(",", "INSERT INTO busy VALUES ", "")));
        Random random = new Random(3);
        AtomicInteger seated = new AtomicInteger();
        Supplier<String> writes = () -> switch (random.nextInt(5)) {
            case 0 ->
                "UPDATE busy SET name = IF(n %% 2, LOWER(name), UPPER(name)), n = n + 1 WHERE owner = %s"
                        .formatted(random.nextInt(9));
            case 1 -> "DELETE FROM busy WHERE owner = " + (100 + random.nextInt(2900));
            case 2 -> "UPDATE busy SET n = n + 1 WHERE owner % 500 = " + random.nextInt(500);
            // One seat passes from row to row, so a stale copy of the last holder is in the next one's way.
            default ->
                seated.incrementAndGet() % 2 == 0
                        ? "UPDATE busy SET seat = NULL WHERE seat = 1"
                        : "UPDATE busy SET seat = 1 WHERE owner = " + random.nextInt(9);
        };
        String alter =
                "ALTER TABLE app.busy CONVERT TO CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, ADD UNIQUE KEY (seat), ADD note VARCHAR(5) NOT NULL DEFAULT 'new'";
        String uuid;
        try (Rig.Writer writer = rig.write(writes)) {
            uuid = submit("vitess --postpone-completion", alter);
            awaitReady(uuid);
            writer.awaitMore(60);
        }
        assertThatThrownBy(() -> rig.sql("app", "TRUNCATE busy")).hasMessageContaining("while the migration " + uuid);
        rig.restart(_ -> {});
        try (Rig.Writer writer = rig.write(writes)) {
            writer.awaitMore(60);
            complete(uuid);
            writer.awaitMore(10);
        }
        rig.judgeOnly(alter);
        rig.assertAgree("SELECT * FROM busy", "SHOW CREATE TABLE busy");
        assertThat(onShards(uuid).stream()
                        .mapToLong(SchemaMigration::getRowsCopied)
                        .sum())
                .isBetween(2000L, 3100L);
        eventually(() -> assertThat(
                        rig.onServer(
                                "-80",
                                "SELECT table_name FROM information_schema.tables WHERE table_schema IN ('_vt_shadow', '_vt_retired')"))
                .isEmpty());
    }

    @Test
    void convertsValuesAsADirectAlterDoes() throws Exception {
        rig.both("""
                SET time_zone = '+05:30';
                CREATE TABLE shape (id INT AUTO_INCREMENT PRIMARY KEY, owner INT NOT NULL, a INT, b INT, f FLOAT, e ENUM('x', 'y'), ts TIMESTAMP NULL,
                  gone INT, twice INT AS (a * 2) STORED, CONSTRAINT positive CHECK (owner > 0));
                INSERT INTO shape (owner, a, b, f, e, ts, gone) VALUES (1, 1, 2, 1.1, 'y', '2020-01-01 00:00:00', 5), (4, 3, 4, 16777217, 'x', NULL, 6), (4, 0, 0, 0, 'x', NULL, 0);
                DELETE FROM shape WHERE a = 0""");
        String alter = """
                ALTER TABLE shape MODIFY id BIGINT AUTO_INCREMENT, CHANGE b c INT, ADD b INT NOT NULL, MODIFY f DOUBLE, MODIFY e ENUM('z', 'y', 'x'),
                  MODIFY ts DATETIME, DROP gone, ADD gone CHAR(2) NOT NULL, ADD kind ENUM('p', 'q') NOT NULL, ADD bytes BINARY(2) NOT NULL,
                  ADD more INT AS (a + 1) VIRTUAL""";
        String uuid = rig.sql(
                        "app", "SET time_zone = '+05:30', ddl_strategy = 'vitess', migration_context = 'mine'", alter)
                .getFirst();
        await(uuid, SchemaMigration.Status.COMPLETE);
        rig.judgeOnly(alter);
        rig.both("INSERT INTO shape (owner, b, gone, bytes) VALUES (1, 0, '', '')");
        rig.assertAgree("SELECT * FROM shape");
        assertThatThrownBy(() -> rig.sql("app", "INSERT INTO shape (owner, b, gone, bytes) VALUES (0, 0, '', '')"))
                .hasMessageContaining("positive");
        assertThat(rig.sql("app", "SHOW VITESS_MIGRATIONS LIKE 'mine'")).containsExactly(uuid, uuid);
    }

    @Test
    void failsRatherThanLoseDataAndCanBeRetried() throws Exception {
        rig.both(
                "CREATE TABLE lossy (owner INT, text VARCHAR(9), n INT); INSERT INTO lossy VALUES (1, 'too long', 1), (1, 'a', 1), (4, 'b', NULL)");
        assertThat(await(submit("vitess", "ALTER TABLE lossy MODIFY text VARCHAR(3)"), SchemaMigration.Status.FAILED))
                .contains("'text'");
        assertThat(await(submit("vitess", "ALTER TABLE lossy MODIFY n INT NOT NULL"), SchemaMigration.Status.FAILED))
                .contains("cannot be null");
        assertThat(await(submit("vitess", "ALTER TABLE lossy DROP nothing"), SchemaMigration.Status.FAILED))
                .contains("nothing");
        String unique = submit("vitess", "CREATE UNIQUE INDEX one ON lossy (n)");
        assertThat(await(unique, SchemaMigration.Status.FAILED)).contains("Duplicate entry '1'");
        rig.assertAgree("SELECT * FROM lossy", "SHOW CREATE TABLE lossy");

        rig.both("UPDATE lossy SET n = 2 WHERE text = 'a'");
        rig.sql("app", "/* app */ ALTER VITESS_MIGRATION '" + unique + "' RETRY");
        await(unique, SchemaMigration.Status.COMPLETE);
        rig.assertAgree("SELECT * FROM lossy");
        assertThatThrownBy(() -> rig.sql("app", "INSERT INTO lossy VALUES (1, 'c', 2)"))
                .hasMessageContaining("Duplicate");
    }

    @Test
    void waitsToBeLaunchedThrottledOrCancelled() throws Exception {
        rig.both("CREATE TABLE waits (owner INT PRIMARY KEY); INSERT INTO waits VALUES (1), (4)");
        String uuid = submit("vitess --postpone-launch", "ALTER TABLE waits ADD n INT");
        await(submit("vitess", "CREATE TABLE made (owner INT PRIMARY KEY)"), SchemaMigration.Status.COMPLETE);
        assertThat(rig.sql("app", "SELECT COUNT(*) FROM made")).containsExactly("0");
        assertThat(onShards(uuid)).allMatch(migration -> migration.getStatus() == SchemaMigration.Status.QUEUED);

        rig.throttle(uuid, true);
        rig.vtctld()
                .launchSchemaMigration(LaunchSchemaMigrationRequest.newBuilder()
                        .setKeyspace("app")
                        .setUuid(uuid)
                        .build());
        eventually(() -> assertThat(onShards(uuid))
                .allMatch(migration -> migration.hasLastThrottledAt() && migration.getRowsCopied() == 0));
        assertThat(rig.vtctld()
                        .cancelSchemaMigration(CancelSchemaMigrationRequest.newBuilder()
                                .setKeyspace("app")
                                .setUuid(uuid)
                                .build())
                        .getRowsAffectedByShardMap())
                .isEqualTo(Map.of("-80", 1L, "80-", 1L));
        await(uuid, SchemaMigration.Status.CANCELLED);
        rig.assertAgree("SELECT * FROM waits");

        rig.throttle(uuid, false);
        try (ServerConnection straggler = rig.connect("app")) {
            straggler.update("BEGIN");
            straggler.update("DELETE FROM waits");
            rig.vtctld()
                    .retrySchemaMigration(RetrySchemaMigrationRequest.newBuilder()
                            .setKeyspace("app")
                            .setUuid(uuid)
                            .build());
            eventually(() -> assertThat(onShards(uuid).getFirst().getMessage()).contains("unfinished transaction"));
            rig.vtctld()
                    .forceCutOverSchemaMigration(ForceCutOverSchemaMigrationRequest.newBuilder()
                            .setKeyspace("app")
                            .setUuid(uuid)
                            .build());
            await(uuid, SchemaMigration.Status.COMPLETE);
        }
        rig.judgeOnly("ALTER TABLE waits ADD n INT");
        rig.assertAgree("SELECT * FROM waits");
    }

    @Test
    void finishesACutOverThatACrashLeftHalfDone() throws Exception {
        rig.both("CREATE TABLE halved (owner INT PRIMARY KEY, n INT); INSERT INTO halved VALUES (1, 0), (4, 0)");
        String uuid = submit("vitess --postpone-completion", "ALTER TABLE halved ADD m INT DEFAULT 7");
        awaitReady(uuid);
        rig.both("UPDATE halved SET n = 1 WHERE owner = 4");
        rig.throttle(uuid, true);
        eventually(() -> assertThat(onShards(uuid)).allMatch(SchemaMigration::hasLastThrottledAt));
        rig.both("UPDATE halved SET n = 2 WHERE owner = 4");
        rig.onServer("-80", "RENAME TABLE halved TO _vt_retired.halved, _vt_shadow.halved TO halved");
        rig.restart(folder -> {
            Path file = folder.resolve("workflows/migrations/" + uuid + ".json");
            assertThatCode(() -> Files.writeString(
                            file, Files.readString(file).replace("POSTPONE_COMPLETION", "CUTTING_OVER")))
                    .doesNotThrowAnyException();
        });
        await(uuid, SchemaMigration.Status.COMPLETE);
        rig.judgeOnly("ALTER TABLE halved ADD m INT DEFAULT 7");
        rig.assertAgree("SELECT * FROM halved");
    }

    @Test
    void aNewUniqueKeyMustHoldAcrossShards() throws Exception {
        rig.both("CREATE TABLE coded (owner INT PRIMARY KEY, code INT); INSERT INTO coded VALUES (1, 7), (4, 7)");
        String alter = "ALTER TABLE coded ADD UNIQUE (code)";
        assertThat(await(submit("vitess", alter), SchemaMigration.Status.FAILED))
                .contains("Duplicate entry '7'");
        rig.both("UPDATE coded SET code = owner");
        await(submit("vitess", alter), SchemaMigration.Status.COMPLETE);
        assertThatThrownBy(() -> rig.sql("app", "INSERT INTO coded VALUES (2, 4)"))
                .hasMessageContaining("Duplicate entry '4'");
    }

    @Test
    void refusesWhatItCannotDoRightly() throws Exception {
        rig.vtctld()
                .applySchema(ApplySchemaRequest.newBuilder()
                        .setKeyspace("app")
                        .addSql("""
                \uFEFFCREATE TABLE parent (owner INT PRIMARY KEY);\r
                CREATE TABLE child (owner INT PRIMARY KEY, CONSTRAINT belongs FOREIGN KEY (owner) REFERENCES parent (owner));""")
                        .build());
        assertThat(await(submit("vitess", "ALTER TABLE parent ADD n INT"), SchemaMigration.Status.FAILED))
                .contains("foreign key belongs");
        assertThatThrownBy(() -> submit("vitess", "ALTER TABLE parent DROP owner"))
                .hasMessageContaining("a vindex finds rows by that column");
        assertThatThrownBy(() -> submit("vitess", "ALTER IGNORE TABLE parent ADD UNIQUE (owner)"))
                .hasMessageContaining("IGNORE");
        assertThatThrownBy(() -> submit("vitess --declarative", "DROP TABLE child"))
                .hasMessageContaining("--declarative");
        assertThatThrownBy(() -> submit("direct", "DROP TABLE child; DELETE FROM parent"))
                .hasMessageContaining("not DDL");
        assertThatThrownBy(() -> submit("direct", "ALTER TABLE nothing ADD n INT"))
                .hasMessageContaining("errno 1146");
        assertThatThrownBy(() -> rig.sql("app", "SET ddl_strategy = 'gh-ost'")).hasMessageContaining("can't be set");
        assertThat(rig.sql("app", "SHOW TABLES")).contains("child");
    }
}
