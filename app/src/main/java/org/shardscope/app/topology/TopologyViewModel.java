package org.shardscope.app.topology;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.client.admin.replication.ServerStatus;
import org.shardscope.client.admin.replication.ShardStatus;
import org.shardscope.client.admin.replication.TabletStatus;
import org.shardscope.client.gtid.GtidSet;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;

/** The chosen keyspace's shards with their status. Each shard is polled alone, so a frozen tablet delays only its own. */
final class TopologyViewModel {
    private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);

    /** A keyspace of many tablets is gone through more slowly, at about 50 status calls a second. */
    private static final Duration PAUSE_PER_TABLET = Duration.ofMillis(20);

    private static final int SHARDS_AT_ONCE = 16;

    private record Reading(ShardStatus status, long at) {}

    private final AdminWorkspace workspace;
    private final Map<String, Reading> readings = new HashMap<>();
    private final Set<String> beingRead = new HashSet<>();
    private final Map<String, GtidSet> lastPositions = new HashMap<>();
    private final ReadOnlyObjectWrapper<List<ShardStatus>> shards = new ReadOnlyObjectWrapper<>(List.of());
    private final StringProperty chosenShard = new SimpleStringProperty("");
    private List<Shard> current = List.of();
    private long pause;
    private long lastTick = System.nanoTime();
    private boolean publishing;

    TopologyViewModel(AdminWorkspace workspace) {
        this.workspace = workspace;
        workspace.snapshotProperty().subscribe(_ -> adoptTopology());
        workspace.keyspaceProperty().subscribe(_ -> adoptTopology());
        chosenShard.subscribe(_ -> readDue());
    }

    /** The serving shards first. */
    ReadOnlyObjectProperty<List<ShardStatus>> shardsProperty() {
        return shards.getReadOnlyProperty();
    }

    StringProperty chosenShardProperty() {
        return chosenShard;
    }

    Optional<ShardStatus> chosen() {
        return shards.get().stream()
                .filter(status -> status.shard().name().equals(chosenShard.get()))
                .findFirst();
    }

    /** What a tablet had when it last answered, if it ever did. */
    Optional<GtidSet> lastPosition(String alias) {
        return Optional.ofNullable(lastPositions.get(alias));
    }

    void tick() {
        lastTick = System.nanoTime();
        readDue();
        publish();
    }

    /** After an action. */
    void refresh() {
        workspace.topology().refresh();
        chosen().ifPresent(status -> read(status.shard()));
    }

    private void adoptTopology() {
        current = Optional.of(workspace.snapshotProperty().get())
                .filter(snapshot -> snapshot.failure().isEmpty())
                .flatMap(snapshot -> snapshot.topology()
                        .keyspace(workspace.keyspaceProperty().get()))
                .map(Keyspace::shards)
                .orElse(List.of())
                .stream()
                .sorted(Comparator.comparing(shard -> !shard.serving()))
                .toList();
        int tablets = current.stream().mapToInt(shard -> shard.tablets().size()).sum();
        pause = Math.max(SHORTEST_PAUSE.toNanos(), PAUSE_PER_TABLET.toNanos() * tablets);
        if (!current.isEmpty() && current.stream().noneMatch(this::isChosen)) {
            chosenShard.set(current.getFirst().name());
        }
        readDue();
        publish();
    }

    private boolean isChosen(Shard shard) {
        return shard.name().equals(chosenShard.get());
    }

    /** Empty, too, if the shard's tablets or their roles have changed since. */
    private Optional<Reading> reading(Shard shard) {
        return Optional.ofNullable(readings.get(shard.id()))
                .filter(reading -> reading.status().shard().equals(shard));
    }

    private long age(Shard shard, long now) {
        return reading(shard).map(reading -> now - reading.at()).orElse(Long.MAX_VALUE);
    }

    private void readDue() {
        long now = System.nanoTime();
        if (now - lastTick > 3 * SHORTEST_PAUSE.toNanos()) {
            return; // The screen is not on show.
        }
        current.stream()
                .filter(shard -> isChosen(shard) && age(shard, now) > SHORTEST_PAUSE.toNanos())
                .forEach(this::read);
        current.stream()
                .filter(shard -> !beingRead.contains(shard.id()) && age(shard, now) > pause)
                .sorted(Comparator.comparingLong(shard -> -age(shard, now)))
                .limit(Math.max(0, SHARDS_AT_ONCE - beingRead.size()))
                .toList()
                .forEach(this::read);
    }

    private void read(Shard shard) {
        if (beingRead.add(shard.id())) {
            workspace
                    .tasks()
                    .run(
                            () -> workspace.admin().tablets().status(shard),
                            this::adopt,
                            _ -> adopt(ShardStatus.unread(shard)));
        }
    }

    private void adopt(ShardStatus status) {
        beingRead.remove(status.shard().id());
        readings.put(status.shard().id(), new Reading(status, System.nanoTime()));
        for (TabletStatus tablet : status.tablets()) {
            tablet.server()
                    .flatMap(ServerStatus::position)
                    .ifPresent(position -> lastPositions.put(tablet.tablet().alias(), position));
        }
        if (!publishing) {
            publishing = true;
            workspace.tasks().foreground().execute(() -> {
                publishing = false;
                readDue();
                publish();
            });
        }
    }

    /** A reading from before the screen was last left is not shown as if it were current. */
    private void publish() {
        long now = System.nanoTime();
        long oldest = 2 * pause + Duration.ofSeconds(15).toNanos();
        shards.set(current.stream()
                .map(shard -> reading(shard)
                        .filter(reading -> now - reading.at() < oldest)
                        .map(Reading::status)
                        .orElseGet(() -> ShardStatus.unread(shard)))
                .toList());
    }
}
