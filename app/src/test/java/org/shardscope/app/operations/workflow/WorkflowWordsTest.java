package org.shardscope.app.operations.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.shardscope.client.Capabilities;
import org.shardscope.client.admin.workflow.Flow;
import org.shardscope.client.admin.workflow.Leftovers;
import org.shardscope.client.admin.workflow.SwitchOrder;
import org.shardscope.client.admin.workflow.Traffic;
import org.shardscope.client.admin.workflow.Traffic.Share;
import org.shardscope.client.admin.workflow.Workflow;
import org.shardscope.client.admin.workflow.Workflow.Extent;
import org.shardscope.client.admin.workflow.Workflow.Kind;

class WorkflowWordsTest {
    private static WorkflowWords words(Kind kind, Extent extent, Capabilities cluster) {
        return new WorkflowWords(
                new Workflow(
                        kind,
                        extent,
                        new Workflow.Side("old", List.of("0")),
                        new Workflow.Side("new", List.of("-80", "80-")),
                        List.of("users"),
                        new Flow("new", "move", List.of(), Optional.empty(), Optional.empty(), true),
                        Optional.empty(),
                        new Traffic(Share.NONE, Share.NONE, Share.NONE)),
                cluster);
    }

    private static WorkflowWords reshard(Capabilities cluster) {
        return words(Kind.RESHARD, Extent.ALL_ROWS, cluster);
    }

    private static Capabilities vitess(int release) {
        return new Capabilities(true, false, OptionalInt.of(release));
    }

    @Test
    void onlyAClusterThatHoldsWritesIsSaidTo() {
        assertThat(reshard(Capabilities.ENGINE).switching(SwitchOrder.EVERYTHING))
                .contains("Writes are held");
        assertThat(reshard(Capabilities.ENGINE).switchWarnings(SwitchOrder.EVERYTHING))
                .isEmpty();
        assertThat(reshard(vitess(24)).switching(SwitchOrder.EVERYTHING)).doesNotContain("held");
        assertThat(reshard(vitess(24)).switchWarnings(SwitchOrder.EVERYTHING))
                .singleElement()
                .asString()
                .contains("fail during the switch: vtgate buffers only if", "Each of its steps");
    }

    @Test
    void cancellingSaysWhatThatClusterDeletes() {
        assertThat(reshard(vitess(24)).cancelling(Leftovers.NOTHING))
                .endsWith("Every table on -80, 80- is dropped. The shards and their tablets stay.");
        assertThat(reshard(vitess(19)).cancelling(Leftovers.NOTHING)).contains("delete those shards");
        assertThat(reshard(Capabilities.VITESS).cancelling(Leftovers.NOTHING)).contains("22 and later");
        assertThat(reshard(Capabilities.ENGINE).cancelling(Leftovers.NOTHING)).contains("servers and rows");
        assertThat(words(Kind.MOVE_TABLES, Extent.ONE_TENANT, vitess(24)).cancelling(Leftovers.NOTHING))
                .endsWith("The tenant's rows are deleted from these tables of new: users.");
    }

    @Test
    void completingWarnsOfClientsThatLoseTheirRules() {
        WorkflowWords move = words(Kind.MOVE_TABLES, Extent.ALL_ROWS, vitess(24));
        assertThat(move.completeWarnings(Leftovers.NOTHING))
                .singleElement()
                .asString()
                .contains("still use old");
    }

    @Test
    void rulesThatStayAreSaidToTurnADropToTheLiveTable() {
        WorkflowWords move = words(Kind.MOVE_TABLES, Extent.ALL_ROWS, vitess(24));
        Leftovers data = new Leftovers(true, false);
        assertThat(move.completeWarnings(data))
                .singleElement()
                .asString()
                .contains("in old through vtgate hits the live ones in new");
        assertThat(move.cancelWarnings(data))
                .singleElement()
                .asString()
                .contains("in new through vtgate hits the live ones in old");
        assertThat(move.cancelWarnings(Leftovers.NOTHING)).isEmpty();
    }
}
