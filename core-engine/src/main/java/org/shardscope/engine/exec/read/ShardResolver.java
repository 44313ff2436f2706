package org.shardscope.engine.exec.read;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.exec.shard.ShardQuery;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.plan.route.LookupQuery;
import org.shardscope.engine.plan.route.Routing;
import org.shardscope.engine.sql.Locking;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.wire.Row;

/** Turns a routing into shards, asking its lookup table if it has one. */
public final class ShardResolver {
    private ShardResolver() {}

    /**
     * The shards that may hold rows, in key order; none if no row can match.
     *
     * @param lock whether the statement locks or changes the rows, and so must see the lookup's latest entries
     */
    public static List<ShardId> resolve(Routing routing, Catalog catalog, ShardSession session, boolean lock) {
        LookupVindex lookup = routing.lookup();
        if (lookup == null) {
            return routing.shards();
        }
        LookupQuery query = LookupQuery.of(routing, catalog);
        String sql = Printer.print(query.query().withLock(lock ? "for update" : null));
        List<ShardQuery> queries = query.routing().shards().stream()
                .map(shard -> new ShardQuery(shard, sql, lock ? Locking.ALL : Locking.NONE))
                .toList();
        Set<ShardId> found = new HashSet<>();
        try (Cursor entries = ChainCursor.over(queries.isEmpty() ? List.of() : session.read(queries))) {
            for (Row entry = entries.next(); entry != null; entry = entries.next()) {
                if (entry.bytes(0) instanceof byte[] target) {
                    found.add(routing.keyspace().shardFor(lookup.readTarget(target)));
                }
            }
        }
        return routing.keyspace().shards().stream().filter(found::contains).toList();
    }

    /** Every shard that resolving and then reading could touch. */
    public static List<ShardId> reach(Routing routing, Catalog catalog) {
        List<ShardId> shards = new ArrayList<>(orAnyShard(routing.shards(), routing));
        if (routing.lookup() != null) {
            shards.addAll(LookupQuery.of(routing, catalog).routing().keyspace().shards());
        } else if (routing.needsArguments()) {
            shards.addAll(routing.keyspace().shards());
        }
        return shards;
    }

    /** Where no row can match, one shard still answers: it knows the columns, and what COUNT(*) of nothing is. */
    static List<ShardId> orAnyShard(List<ShardId> shards, Routing routing) {
        return shards.isEmpty() ? List.of(routing.keyspace().shards().getFirst()) : shards;
    }
}
