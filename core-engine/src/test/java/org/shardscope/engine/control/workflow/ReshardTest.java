package org.shardscope.engine.control.workflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardscope.engine.tablet.Eventually.eventually;

import binlogdata.Binlogdata;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.engine.wire.ServerConnection;
import vtctldata.Vtctldata.WorkflowStatusResponse;
import vttime.Vttime;

/** Splits and merges while writes go on, judged by one server that gets the same writes. */
class ReshardTest {
    private static final Binlogdata.VReplicationWorkflowState RUNNING = Binlogdata.VReplicationWorkflowState.Running;

    private final Zoo zoo = new Zoo();
    private Rig rig;

    @Test
    void splitsAndMergesWithNoRowLostDoubledOrChanged(@TempDir Path temp) throws Exception {
        try (Rig started = new Rig(temp, Zoo.VSCHEMA, 2, 0)) {
            rig = started;
            Zoo.load(rig);
            refusesBadShards();
            Steps split = copiesWhileThrottledAndAcrossARestart();
            findsEachKindOfDifference(split);
            switchesBothWays(split);
            mergesOnlyWithoutCollisions();
        }
    }

    private void refusesBadShards() {
        assertThatThrownBy(() -> Steps.reshard(rig, "gap", "-80", "-40,50-80")).hasMessageContaining("do not cover");
        assertThatThrownBy(() -> Steps.reshard(rig, "idle", "-40", "-20,20-40"))
                .hasMessageContaining("not one of the shards that serve");
        assertThatThrownBy(() -> Steps.reshard(rig, "same", "-80", "-80")).hasMessageContaining("already serves");
        assertThatThrownBy(() -> Steps.reshard(rig, "../up", "-80", "-40,40-80"))
                .hasMessageContaining("INVALID_ARGUMENT");
        assertThat(rig.topology().shards()).hasSize(2);
    }

    private Steps copiesWhileThrottledAndAcrossARestart() throws Exception {
        rig.throttle("vcopier", true);
        Steps split = Steps.reshard(rig, "split", "-80", "-40,40-80");
        eventually(() -> assertThat(split.streams())
                .allMatch(stream -> stream.getMessage().startsWith("Throttled")));
        WorkflowStatusResponse.TableCopyState accounts = split.status().getTableCopyStateOrThrow("account");
        assertThat(accounts.getRowsCopied()).isZero();
        assertThat(List.of(Long.toString(accounts.getRowsTotal())))
                .isEqualTo(rig.onServer("-80", "SELECT COUNT(*) FROM account"));
        assertThatThrownBy(() -> split.switchTraffic(0)).hasMessageContaining("still copying");
        assertThatThrownBy(() -> rig.sql("app", "ALTER TABLE word ADD x INT"))
                .hasMessageContaining("while the workflow app.split is copying");
        assertThatThrownBy(() -> Steps.reshard(rig, "other", "80-", "80-c0,c0-"))
                .hasMessageContaining("in use by the workflow app.split");

        try (Rig.Writer writer = rig.write(zoo::nextWrite)) {
            writer.awaitMore(20);
            rig.throttle("vcopier", false);
            eventually(() -> assertThat(split.streams()).anyMatch(stream -> stream.getRowsCopied() > 0));
        }
        restart();
        try (Rig.Writer writer = rig.write(zoo::nextWrite)) {
            split.await("Running");
            writer.awaitMore(100);
            split.assertNoDifference();
        }
        return split;
    }

    private void findsEachKindOfDifference(Steps split) throws Exception {
        split.assertNoDifference();
        String id = rig.onServer("-40", "SELECT MIN(id) FROM account").getFirst();
        rig.onServer(
                "-40",
                "UPDATE account SET balance = -1 WHERE id = " + id,
                "INSERT INTO word VALUES ('stray', 0)",
                "DELETE FROM country WHERE code = 'se'");
        List<JsonNode> reports = split.diff();
        assertThat(reports)
                .filteredOn(report -> report.get("TableName").asText().equals("setting"))
                .as("a pinned table, on both shards")
                .hasSize(2);
        assertThat(Stream.of("MismatchedRows", "ExtraRowsTarget", "ExtraRowsSource")
                        .map(count -> Steps.total(reports, count)))
                .containsExactly(1L, 1L, 1L);
        assertThat(reports.toString()).contains("\"word\":\"stray\"", "\"balance\":\"-1\"", "\"code\":\"se\"");

        // A change of definition on a source stops the workflow. Once it is undone, everything is copied afresh.
        rig.onServer("-80", "ALTER TABLE word ADD x INT");
        assertThat(split.await("Error")).contains("app.word on shard -80 was changed");
        rig.onServer("-80", "ALTER TABLE word DROP x");
        split.setState(RUNNING);
        eventually(
                () -> assertThat(rig.onServer("-40", "SELECT word FROM word")).doesNotContain("stray"));
        split.await("Running");
    }

    private void switchesBothWays(Steps split) throws Exception {
        rig.onServer("-80", "CREATE TABLE late (id INT PRIMARY KEY)");
        assertThatThrownBy(() -> split.switchTraffic(0)).hasMessageContaining("late, which app.split does not copy");
        rig.onServer("-80", "DROP TABLE late");

        String sequence = rig.sql("app", "SELECT NEXT VALUE FROM ids").getFirst();
        try (ServerConnection straggler = rig.connect("app")) {
            straggler.update("BEGIN");
            straggler.query("SELECT * FROM account");
            assertThatThrownBy(() -> rig.vtctld()
                            .workflowSwitchTraffic(split.switching(0)
                                    .setTimeout(Vttime.Duration.newBuilder().setNanos(1))
                                    .build()))
                    .hasMessageContaining("1 unfinished transaction");
        }
        assertThat(split.status().getTrafficState()).isEqualTo("Reads Not Switched. Writes Not Switched");

        try (Rig.Writer writer = rig.write(zoo::nextWrite)) {
            assertThat(split.switchTraffic(0)).isEqualTo("All Reads Switched. Writes Switched");
            assertThat(rig.sql("app", "SHOW VITESS_SHARDS")).containsExactly("app/-40", "app/40-80", "app/80-");
            rig.assertAgree(Zoo.QUERIES);
            writer.awaitMore(60);
        }
        assertThatThrownBy(split::cancel).hasMessageContaining("while traffic is switched");
        assertThatThrownBy(() -> split.setState(RUNNING)).hasMessageContaining("stays stopped");
        assertThat(split.await("Stopped")).contains("FROZEN");
        restart();

        try (Rig.Writer writer = rig.write(zoo::nextWrite)) {
            writer.awaitMore(60);
            new Steps(rig, "app", "split_reverse").assertNoDifference();
            assertThat(split.switchTraffic(1)).isEqualTo("Reads Not Switched. Writes Not Switched");
            rig.assertAgree(Zoo.QUERIES);
            assertThatThrownBy(split::complete).hasMessageContaining("until all its traffic is switched");
            writer.awaitMore(30);
            split.switchTraffic(0);
            split.complete();
        }
        rig.both("INSERT INTO counted (n) VALUES (3)");
        rig.assertAgree(Zoo.QUERIES);
        assertThat(Long.parseLong(rig.sql("app", "SELECT NEXT VALUE FROM ids").getFirst()))
                .isEqualTo(Long.parseLong(sequence) + 1);
        assertThat(rig.topology().shards())
                .hasSize(3)
                .allMatch(shard -> shard.followers().names().isEmpty());
    }

    /** The owners 1, 3 and 4 are on the three shards. Only a write to a chosen shard can make a duplicate. */
    private void mergesOnlyWithoutCollisions() throws Exception {
        rig.sql("app", "INSERT INTO badge VALUES (1, 1, 'gold')");
        String duplicate = "INSERT INTO badge VALUES (2, 4, 'GOLD')";
        assertThatThrownBy(() -> rig.sql("app", duplicate)).hasMessageContaining("Duplicate entry 'GOLD'");
        rig.sql("app:80-", duplicate);
        assertThatThrownBy(() -> Steps.reshard(rig, "merge", "-40,40-80,80-", "-"))
                .hasMessageContaining("each have a row of badge with (code) = (_utf8mb4'GOLD')");
        rig.sql("app", "DELETE FROM badge WHERE id = 2");

        Steps merge = Steps.reshard(rig, "merge", "-40,40-80,80-", "-");
        merge.await("Running");
        for (String collision : List.of("(1, 3, 'other')", "(3, 3, 'Gold')")) {
            rig.sql("app:40-80", "INSERT INTO badge VALUES " + collision);
            assertThat(merge.await("Error")).contains("Duplicate entry", "app.badge");
            assertThatThrownBy(() -> merge.switchTraffic(0)).hasMessageContaining("has failed");
            rig.sql("app", "DELETE FROM badge WHERE owner = 3");
            merge.setState(RUNNING);
        }
        try (Rig.Writer writer = rig.write(zoo::nextWrite)) {
            writer.awaitMore(150);
            merge.assertNoDifference();
            merge.switchTraffic(0);
            merge.complete();
        }
        rig.assertAgree(Zoo.QUERIES);
        assertThat(rig.sql("app", "SELECT CONCAT_WS(' ', id, owner, code) FROM badge"))
                .containsExactly("1 1 gold");
        assertThat(rig.sql("app", "SHOW VITESS_SHARDS")).containsExactly("app/-");
    }

    private void restart() {
        rig.restart(_ -> {});
        rig.both("SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES', time_zone = '+05:30'");
    }
}
