package org.shardscope.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.Topology;

class RealVitessTest {
    @Test
    void vtgateAloneAgreesWithVtctld() throws Exception {
        try (ClusterClient whole = RealVitess.client();
                ClusterClient vtgate = new ClusterClient(ClusterAddress.vitess(whole.gateway()))) {
            assumeTrue(whole.hasVtctld());
            Topology known = whole.topology();
            Topology seen = vtgate.topology();
            assertThat(seen.shards().stream().filter(Shard::serving).map(Shard::id))
                    .isNotEmpty()
                    .isSubsetOf(known.shards().stream()
                            .filter(Shard::serving)
                            .map(Shard::id)
                            .toList());
            assertThat(seen.tablets().stream().map(tablet -> tablet.alias() + tablet.type()))
                    .isNotEmpty()
                    .isSubsetOf(known.tablets().stream()
                            .map(tablet -> tablet.alias() + tablet.type())
                            .toList());
        }
    }

    @Test
    void vtgateTellsItsRelease() throws Exception {
        try (ClusterClient client = RealVitess.client()) {
            client.identify();
            assertThat(client.server().orElseThrow().vtgate()).isTrue();
            assertThat(client.capabilities().vitessRelease().orElseThrow()).isGreaterThanOrEqualTo(19);
        }
    }

    @Test
    void aPrimaryAnswersAtItsPublishedAddress() throws Exception {
        try (ClusterClient client = RealVitess.client()) {
            assumeTrue(client.hasVtctld());
            Tablet primary = client.topology().shards().getFirst().primary().orElseThrow();
            HttpReply vars = client.http().get(primary, "/debug/vars", Duration.ofSeconds(30));
            assertThat(vars.json().path("TabletAlias").asText()).isEqualTo(primary.alias());
        }
    }
}
