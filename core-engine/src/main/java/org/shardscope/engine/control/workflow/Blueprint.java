package org.shardscope.engine.control.workflow;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.sql.TableName;

/**
 * What a workflow does. It is fixed when the workflow is made.
 *
 * @param tables parents first; for a lookup vindex, its owner
 * @param placement see {@link RowDestinations}
 */
record Blueprint(
        Kind kind,
        String name,
        Side source,
        Side target,
        List<String> tables,
        Map<String, String> placement,
        Options options) {
    /** With Vitess's names. */
    enum Kind {
        RESHARD("Reshard"),
        MOVE_TABLES("MoveTables"),
        LOOKUP("CreateLookupIndex");

        final String label;

        Kind(String label) {
            this.label = label;
        }
    }

    record Side(String keyspace, List<String> shards) {
        static Side of(Keyspace keyspace) {
            return new Side(
                    keyspace.name(),
                    keyspace.shards().stream().map(ShardId::name).toList());
        }

        List<ShardId> ids() {
            return shards.stream().map(shard -> new ShardId(keyspace, shard)).toList();
        }

        TableName table(String name) {
            return new TableName(keyspace, name);
        }
    }

    /** @param vindex for a lookup, the VSchema that LookupVindexCreate was given */
    record Options(boolean dropForeignKeys, String vindex) {
        static final Options NONE = new Options(false, "");
    }

    /** As in Vitess, a workflow belongs to its target keyspace. */
    String id() {
        return target.keyspace() + "." + name;
    }

    Set<String> keyspaces() {
        return Set.copyOf(List.of(source.keyspace(), target.keyspace()));
    }

    Side from(boolean reverse) {
        return reverse ? target : source;
    }

    Side to(boolean reverse) {
        return reverse ? source : target;
    }
}
