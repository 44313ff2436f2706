package org.shardscope.engine.exec.write;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.plan.write.WrittenTable;

/**
 * What one attempt to write a batch of rows knows besides the rows.
 *
 * @param keepsForeignKeys whether the shards' own checks are off, and the engine's take their place
 * @param splittable whether the batch can still be undone and written in halves
 * @param mayYield whether a check that meets another session's lock should undo the batch before it waits
 * @param cascade set while a foreign key's action changes children
 * @param successors the rows that a REPLACE puts in the place of deleted ones, where that spares their children
 */
record WriteScope(
        ShardSession session,
        IdsInFlight ids,
        boolean keepsForeignKeys,
        boolean splittable,
        boolean mayYield,
        ForeignKeyUpkeep.@Nullable Cascade cascade,
        List<RowImage> successors) {
    static WriteScope of(ShardSession session, IdsInFlight ids) {
        return new WriteScope(session, ids, false, false, false, null, List.of());
    }

    /** Runs {@code work}, with the engine in charge of foreign keys if that is needed and the client wants them checked. */
    <T> T keepingForeignKeys(boolean needed, Function<WriteScope, T> work) {
        return needed && !keepsForeignKeys && session.checksForeignKeys()
                ? session.withoutForeignKeys(
                        () -> work.apply(new WriteScope(session, ids, true, splittable, mayYield, cascade, successors)))
                : work.apply(this);
    }

    WriteScope forBatch(boolean nowSplittable, boolean nowMayYield) {
        return new WriteScope(session, ids, keepsForeignKeys, nowSplittable, nowMayYield, cascade, successors);
    }

    WriteScope within(ForeignKeyUpkeep.Cascade deeper) {
        return new WriteScope(session, ids, keepsForeignKeys, splittable, mayYield, deeper, List.of());
    }

    WriteScope succeededBy(List<RowImage> rows) {
        return new WriteScope(session, ids, keepsForeignKeys, splittable, mayYield, cascade, rows);
    }

    /** See {@link ShardSession#hasKeysAboveInnoDb}. */
    boolean hasKeysAboveInnoDb(WrittenTable target) {
        return target.catalog().server() == ServerKind.MYSQL
                && session.hasKeysAboveInnoDb(target.table().keyspace().name());
    }

    /** Does all that must follow once rows have changed on their shards. The images need the table's tracked columns. */
    void follow(WrittenTable target, RowPlacement placement, List<RowEdit> edits, boolean newIds) {
        target.spreadKeys(newIds).forEach(key -> new UniqueKeyCheck(target, key, placement, this).check(edits));
        Batches.of(edits).forEach(new LookupUpkeep(target, placement, session)::follow);
        if (keepsForeignKeys) {
            new ForeignKeyUpkeep(target, placement, this).follow(edits);
        }
    }
}
