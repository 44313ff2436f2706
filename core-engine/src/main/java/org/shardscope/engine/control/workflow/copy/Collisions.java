package org.shardscope.engine.control.workflow.copy;

import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.shardscope.engine.binlog.Checkpoint;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.sql.TableKey;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerConnection;

/** Looks, before a copy, for rows of different shards that would meet on one and break a unique key there. */
public final class Collisions {
    private Collisions() {}

    /** Keys on a prefix or an expression are left to the copy, which stops at the first collision. */
    public static void refuse(RoutedCopy table, PrimaryConnections links) {
        List<ShardId> shards = table.sourceShards();
        for (TableKey index : table.source().indexes()) {
            for (int i = 0; index.unique() && index.whole() && i < shards.size() - 1; i++) {
                ServerConnection server = links.to(shards.get(i));
                TableShape.Chunk chunk = table.source().nextKeys(server, index, List.of(), DirtyRows.KEYS_PER_SYNC);
                while (!chunk.keys().isEmpty()) {
                    for (ShardId other : shards.subList(i + 1, shards.size())) {
                        for (Key key : held(table, index, chunk.keys(), links.to(other))) {
                            refuseIfTheyMeet(table, index, key, List.of(shards.get(i), other), links);
                        }
                    }
                    chunk = table.source().nextKeys(server, index, chunk.last(), DirtyRows.KEYS_PER_SYNC);
                }
            }
        }
    }

    private static List<Key> held(RoutedCopy table, TableKey index, List<Key> keys, ServerConnection server) {
        KeyFields fields = table.source().fields(index.columns());
        return server
                .query("SELECT %s FROM %s WHERE %s"
                        .formatted(fields.expressions(), table.source().sqlName(), fields.matching(keys)))
                .stream()
                .map(row -> fields.read(row, 0))
                .toList();
    }

    /** A row that is moving shows on both shards for a moment, so the key must still be on both once that is over. */
    private static void refuseIfTheyMeet(
            RoutedCopy table, TableKey index, Key key, List<ShardId> pair, PrimaryConnections links) {
        KeyFields fields = table.source().fields(index.columns());
        Function<ShardId, List<ShardId>> destinations =
                shard -> table
                        .layout()
                        .select(links.to(shard), table.source().name(), fields.matching(List.of(key)))
                        .toList()
                        .stream()
                        .flatMap(row -> table.shardsFor(row).stream())
                        .toList();
        for (int look = 0; look < 3; look++) {
            if (Collections.disjoint(destinations.apply(pair.getFirst()), destinations.apply(pair.getLast()))) {
                return;
            }
            pair.forEach(shard -> Checkpoint.beforeCopy(links.to(shard)));
        }
        throw new SqlError(
                ErrorCode.DUPLICATE_KEY,
                "Shards %s and %s each have a row of %s with (%s) = %s, and one shard cannot hold both under the key %s"
                        .formatted(
                                pair.getFirst().name(),
                                pair.getLast().name(),
                                table.name(),
                                fields.names(),
                                key,
                                index.name()));
    }
}
