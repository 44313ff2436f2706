package org.shardscope.engine.control.workflow.copy;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.gateway.schema.HiddenKey;
import org.shardscope.engine.inspect.SchemaReader;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerConnection;

/** Checks that a table's rows can be copied, and gives it a key if it needs one. */
public final class Copyable {
    /** Hidden keys below this were counted from 1 on each shard. Later ones are unique in the cluster. */
    private static final long FIRST_UNIQUE_ROW_ID = 1L << 48;

    private Copyable() {}

    /** Refuses all but a plain table that is alike on these shards. */
    public static TableShape check(PrimaryConnections links, TableName name, List<ShardId> shards) {
        ServerConnection server = links.to(shards.getFirst());
        TableShape shape = TableShape.read(server, name);
        SchemaReader reader = SchemaReader.around(server, name);
        SchemaReader.Storage storage = reader.storage(name.name()).orElseThrow();
        if (!storage.isPlainTable()) {
            throw SqlError.unsupported("copying %s, whose type is %s".formatted(name, storage.type()));
        }
        if (reader.table(name.name()).orElseThrow().hasTriggers()) {
            throw SqlError.unsupported("copying the table %s, which has triggers".formatted(name));
        }
        for (ShardId shard : shards) {
            TableShape other = TableShape.read(links.to(shard), name);
            if (!other.hasColumnsOf(shape) || !other.indexes().equals(shape.indexes())) {
                throw SqlError.general("The table %s differs between shards %s and %s. Make it alike first"
                        .formatted(name, shards.getFirst().name(), shard.name()));
            }
        }
        if (shape.identities().isEmpty()
                && (shape.hasCounter() || Definitions.of(server, name).options().partitioned())) {
            shape.identity();
        }
        return shape;
    }

    /** A cluster of one shard has had no need of hidden keys. */
    public static void ensureKey(PrimaryConnections links, TableName name, List<ShardId> shards) {
        for (ShardId shard : shards) {
            if (TableShape.read(links.to(shard), name).identities().isEmpty()) {
                HiddenKey.addTo(name.name()).forEach(links.to(shard)::update);
            }
        }
    }

    /** Renumbers the hidden keys that rows of different shards may share. */
    public static void separateHiddenKeys(PrimaryConnections links, TableShape shape, List<ShardId> shards) {
        if (shards.size() < 2 || shape.findField(HiddenKey.NAME).isEmpty()) {
            return;
        }
        String keptTimes = shape.fields().stream()
                .filter(field -> field.column().traits().contains(Column.Trait.ON_UPDATE_NOW))
                .map(field -> ", %1$s = %1$s".formatted(field.sqlName()))
                .collect(joining());
        String renumber = "UPDATE %1$s SET %2$s = UUID_SHORT()%3$s WHERE %2$s < %4$s ORDER BY %2$s LIMIT %5$s"
                .formatted(shape.sqlName(), HiddenKey.NAME, keptTimes, FIRST_UNIQUE_ROW_ID, DirtyRows.KEYS_PER_SYNC);
        for (ShardId shard : shards) {
            long renumbered;
            do {
                renumbered = links.to(shard).update(renumber).affectedRows();
            } while (renumbered > 0);
        }
    }
}
