package org.shardscope.app.connections;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.vitess.proto.Topodata.TabletType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import javafx.util.Subscription;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.monitor.fake.FakeVitess;
import org.shardscope.app.monitor.fake.FakeVitess.Page;
import org.shardscope.app.monitor.fake.FakeVitess.Place;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.topology.Shard;
import tabletmanagerdata.Tabletmanagerdata.GetThrottlerStatusResponse;

class TopologyPollingTest {
    private static final class Silent implements FakeVitess.Answers {
        @Override
        public Optional<Page> page(int uid, String target) {
            return Optional.empty();
        }

        @Override
        public GetThrottlerStatusResponse throttlerStatus(int uid) {
            return GetThrottlerStatusResponse.getDefaultInstance();
        }
    }

    private static List<Place> shards(String... names) {
        List<Place> primaries = new ArrayList<>();
        for (String name : names) {
            primaries.add(new Place(primaries.size() + 1, "shop", name, TabletType.PRIMARY));
        }
        return primaries;
    }

    @Test
    void listenersHearOfEachChangeOnceAndAFailureKeepsTheLastTopology(@TempDir Path folder) throws Exception {
        List<String> heard = new CopyOnWriteArrayList<>();
        FakeVitess vitess = new FakeVitess(shards("-"), new Silent());
        ClusterConnection connection = FakeVitess.connect(vitess.port(), folder);
        LiveTopology topology = connection.topology();
        try (ClusterClient _ = connection.client()) {
            try (vitess) {
                Subscription listening = topology.subscribe(
                        Runnable::run,
                        snapshot -> heard.add(snapshot.topology().shards().stream()
                                .map(Shard::name)
                                .toList()
                                .toString()));

                vitess.setTopology(shards("-80", "80-"));
                await().until(() -> heard.contains("[-80, 80-]"));
                int changes = heard.size();
                assertThat(topology.read()).isEqualTo(topology.current());
                listening.unsubscribe();
                vitess.setTopology(shards("-40", "40-80", "80-"));

                assertThat(topology.read().shards()).hasSize(3);
                assertThat(heard).startsWith("[-]").hasSize(changes);
            }

            assertThatThrownBy(topology::read).isInstanceOf(ClusterException.class);
            assertThat(topology.snapshot().failure()).isPresent();
            assertThat(topology.current().shards()).hasSize(3);
        }
    }
}
