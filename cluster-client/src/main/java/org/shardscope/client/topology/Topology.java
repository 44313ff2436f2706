package org.shardscope.client.topology;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.shardscope.client.ClusterException;

/**
 * A cluster's keyspaces at one moment, in name order.
 *
 * @param unreadCells those whose topology server did not answer. Their tablets are left out, but for primaries, which have no address
 */
public record Topology(List<Keyspace> keyspaces, List<String> unreadCells) {
    public Topology {
        keyspaces = List.copyOf(keyspaces);
        unreadCells = List.copyOf(unreadCells);
    }

    public Topology(List<Keyspace> keyspaces) {
        this(keyspaces, List.of());
    }

    /** With the unread cells' tablets as an earlier reading had them. A cell stays unread if it was then too. */
    public Topology completedFrom(Topology earlier) {
        if (unreadCells.isEmpty()) {
            return this;
        }
        Map<String, List<Tablet>> before =
                earlier.shards().stream().collect(Collectors.toMap(Shard::id, Shard::tablets));
        return new Topology(
                keyspaces.stream()
                        .map(keyspace -> new Keyspace(
                                keyspace.name(),
                                keyspace.shards().stream()
                                        .map(shard -> completed(shard, before.getOrDefault(shard.id(), List.of())))
                                        .toList()))
                        .toList(),
                unreadCells.stream().filter(earlier.unreadCells::contains).toList());
    }

    private Shard completed(Shard shard, List<Tablet> before) {
        Map<String, Tablet> tablets = new TreeMap<>();
        shard.tablets().forEach(tablet -> tablets.put(tablet.alias(), tablet));
        Optional<String> primary = shard.primary().map(Tablet::alias);
        for (Tablet tablet : before) {
            if (unreadCells.contains(tablet.cell())) {
                TabletType otherwise = tablet.type() == TabletType.PRIMARY ? TabletType.UNKNOWN : tablet.type();
                tablets.put(
                        tablet.alias(),
                        tablet.as(primary.equals(Optional.of(tablet.alias())) ? TabletType.PRIMARY : otherwise));
            }
        }
        return new Shard(shard.keyspace(), shard.name(), shard.serving(), List.copyOf(tablets.values()));
    }

    public Optional<Keyspace> keyspace(String name) {
        return keyspaces.stream()
                .filter(keyspace -> keyspace.name().equals(name))
                .findFirst();
    }

    /** The keyspace to show first: the one with the most serving shards. */
    public Optional<Keyspace> mainKeyspace() {
        return keyspaces.stream()
                .max(Comparator.comparingInt(
                        keyspace -> keyspace.servingShards().size()));
    }

    public List<Shard> shards() {
        return keyspaces.stream()
                .flatMap(keyspace -> keyspace.shards().stream())
                .toList();
    }

    public List<Tablet> tablets() {
        return shards().stream().flatMap(shard -> shard.tablets().stream()).toList();
    }

    public Keyspace requireKeyspace(String name) throws ClusterException {
        return keyspace(name).orElseThrow(() -> new ClusterException("The keyspace " + name + " is gone."));
    }
}
