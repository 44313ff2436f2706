package org.shardscope.client.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.shardscope.client.ClusterException;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Topology;

class PlansTest {
    private static final Topology RESHARDING = new Topology(List.of(new Keyspace(
            "suite",
            List.of(
                    new Shard("suite", "-40", false, List.of()),
                    new Shard("suite", "-80", true, List.of()),
                    new Shard("suite", "80-", true, List.of())))));

    private static PlanNode route(String variant, String more) throws ClusterException {
        return Plans.parse("""
                {"OperatorType": "Route", "Variant": "%s", "Keyspace": {"Name": "suite", "Sharded": true}%s}""".formatted(variant, more));
    }

    @Test
    void keepsUnknownOperatorsAndTheirKeysInOrder() throws Exception {
        PlanNode plan = Plans.parse("""
                {"OperatorType": "Teleport", "JoinVars": {"n_ref": 1}, "Expressions": ["a", "b"], "Fast": true,
                 "Inputs": [{"InputName": "Outer", "OperatorType": "SingleRow"}]}""");
        assertThat(plan.walk().map(PlanNode::operator)).containsExactly("Teleport", "SingleRow");
        assertThat(plan.properties().keySet()).containsExactly("JoinVars", "Expressions", "Fast");
        assertThat(plan.properties().keySet().stream().map(plan::property))
                .containsExactly("n_ref = 1", "a, b", "true");
        assertThat(plan.inputs().getFirst().inputName()).isEqualTo("Outer");
        assertThat(plan.shards(RESHARDING)).isEmpty();
    }

    @Test
    void aScatterReachesTheServingShards() throws Exception {
        assertThat(route("Scatter", "").shards(RESHARDING)).contains(List.of("-80", "80-"));
    }

    @Test
    void otherRoutesReachOnlyTheShardsThatThePlanNames() throws Exception {
        assertThat(route("EqualUnique", ", \"Shards\": [\"80-\"]").shards(RESHARDING))
                .contains(List.of("80-"));
        assertThat(route("EqualUnique", "").shards(RESHARDING)).isEmpty();
        assertThat(route("None", "").shards(RESHARDING)).contains(List.of());
    }

    @Test
    void refusesWhatIsNoPlan() {
        assertThatThrownBy(() -> Plans.parse("{")).hasMessageContaining("not valid JSON");
        assertThatThrownBy(() -> Plans.parse("")).hasMessageContaining("names no operator");
    }
}
