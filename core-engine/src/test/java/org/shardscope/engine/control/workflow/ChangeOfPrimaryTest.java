package org.shardscope.engine.control.workflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardscope.engine.tablet.Eventually.eventually;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.control.message.TopologyMessages;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.replicaset.ReplicaSet;
import org.shardscope.engine.tablet.server.MysqlServer;
import vtctldata.Vtctldata.EmergencyReparentShardRequest;
import vtctldata.Vtctldata.PlannedReparentShardRequest;
import vtctldata.Vtctldata.StopReplicationRequest;

/** A workflow through changes of primary on both of its sides. */
class ChangeOfPrimaryTest {
    private static final String VSCHEMA = """
            {"sharded": true, "vindexes": {"hash": {"type": "hash"}},
             "tables": {"note": {"column_vindexes": [{"column": "id", "name": "hash"}]}}}""";

    @Test
    void goesOnAfterAHandOverAndCopiesAfreshAfterALoss(@TempDir Path temp) throws Exception {
        try (Rig rig = new Rig(temp, VSCHEMA, 1, 1)) {
            rig.both("CREATE TABLE note (id INT, n INT); INSERT INTO note VALUES (1, 0), (2, 0), (3, 0)");
            ReplicaSet source = rig.topology().shard(new ShardId("app", "-"));
            MysqlServer first = source.primary().server();
            Steps move;
            // The source dies once the target has started, when its tables are about to be made.
            try (var _ = rig.topology().onChange(first::kill)) {
                move = Steps.reshard(rig, "move", "-", "0");
            }
            assertThat(source.primary().server()).isNotEqualTo(first);
            move.await("Running");
            assertThat(source.awaitReplicas(Duration.ofMinutes(1))).isTrue();

            try (Rig.Writer writer = rig.write(() -> "UPDATE note SET n = n + 1 WHERE id < 3")) {
                for (String shard : List.of("-", "0")) {
                    rig.vtctld()
                            .plannedReparentShard(PlannedReparentShardRequest.newBuilder()
                                    .setKeyspace("app")
                                    .setShard(shard)
                                    .build());
                    writer.awaitMore(10);
                }
            }
            rig.both("UPDATE note SET n = -1 WHERE id = 3");
            eventually(() -> assertThat(rig.onServer("0", "SELECT n FROM note WHERE id = 3"))
                    .containsExactly("-1"));
            move.assertNoDifference();

            // The target's replica is promoted without a change that the workflow has already passed.
            ReplicaSet target = rig.topology().shard(new ShardId("app", "0"));
            LocalTablet replica = target.replicas().getFirst();
            assertThat(target.awaitReplicas(Duration.ofMinutes(1))).isTrue();
            rig.vtctld()
                    .stopReplication(StopReplicationRequest.newBuilder()
                            .setTabletAlias(TopologyMessages.alias(replica))
                            .build());
            rig.exempt("move");
            rig.both("UPDATE note SET n = -2 WHERE id = 3");
            eventually(() -> assertThat(rig.onServer("0", "SELECT n FROM note WHERE id = 3"))
                    .containsExactly("-2"));
            Path progress = rig.folder().resolve("workflows/app.move/forward-0.json");
            long applied = System.currentTimeMillis();
            eventually(() -> assertThat(new ObjectMapper()
                            .readTree(progress.toFile())
                            .at("/state/appliedUpTo")
                            .asLong())
                    .isGreaterThan(applied));
            rig.drills().freeze(target.primary().spec().alias().toString());
            rig.drills().promotionLoss("app", "0", "");
            rig.vtctld()
                    .emergencyReparentShard(EmergencyReparentShardRequest.newBuilder()
                            .setKeyspace("app")
                            .setShard("0")
                            .build());

            eventually(() -> assertThat(rig.onServer("0", "SELECT n FROM note WHERE id = 3"))
                    .containsExactly("-2"));
            move.await("Running");
            move.switchTraffic(0);
            rig.assertAgree("SELECT * FROM note");
        }
    }
}
