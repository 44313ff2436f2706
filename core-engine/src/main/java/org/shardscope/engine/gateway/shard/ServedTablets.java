package org.shardscope.engine.gateway.shard;

import java.util.ArrayList;
import java.util.List;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** The tablets that the gateway sends queries to, which change while it runs. */
public final class ServedTablets {
    private record State(List<ServedTablet> all, List<ShardId> serving) {}

    private volatile State state = new State(List.of(), List.of());

    public ServedTablets(Catalog catalog, List<ServedTablet> tablets) {
        replace(catalog, tablets);
    }

    void replace(Catalog catalog, List<ServedTablet> tablets) {
        List<ShardId> serving = catalog.keyspaces().stream()
                .flatMap(keyspace -> keyspace.shards().stream())
                .toList();
        state = new State(List.copyOf(tablets), serving);
    }

    /** Those of shards that do not serve, too. */
    public List<ServedTablet> all() {
        return state.all();
    }

    /** To be asked with a connection in hand: a primary cuts those that it has lent before it becomes a replica. */
    void requireCurrent(ServedTablet tablet) {
        for (ServedTablet current : all()) {
            if (current.queries() == tablet.queries() && current.type() == tablet.type()) {
                return;
            }
        }
        throw new SqlError(ErrorCode.SERVER_UNREACHABLE, tablet.alias() + " has changed its role");
    }

    /** Whether a statement that finds no tablet of the shard should wait for one. */
    boolean isWorthWaitingFor(ShardId shard) {
        return all().stream()
                .anyMatch(tablet -> tablet.shard().equals(shard)
                        && tablet.group() != null
                        && tablet.group().isWorthWaitingFor());
    }

    List<ShardId> servingShards() {
        return state.serving();
    }

    public List<ServedTablet> primaries() {
        return all().stream()
                .filter(tablet -> tablet.type() == TabletType.PRIMARY)
                .toList();
    }

    public ServedTablet primary(ShardId shard) {
        return of(shard, TabletType.PRIMARY).getFirst();
    }

    /** The shard's tablets of one type, of which there is at least one. */
    List<ServedTablet> of(ShardId shard, TabletType type) {
        List<ServedTablet> found = new ArrayList<>(1);
        for (ServedTablet tablet : all()) {
            if (tablet.type() == type && tablet.shard().equals(shard)) {
                found.add(tablet);
            }
        }
        if (found.isEmpty()) {
            throw SqlError.general("Shard %s has no %s tablet".formatted(shard, type.lowerCase()));
        }
        return found;
    }
}
