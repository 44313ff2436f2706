package org.shardscope.engine.exec.write;

import java.util.List;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.exec.read.Materializer;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.plan.write.WrittenTable;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.wire.RowStream;

/** Gives each row of a lookup vindex's owner its entry, within the statement's transaction. */
public final class LookupFill {
    private LookupFill() {}

    /** Entries that are there already stay. Fails with error 1062 if two rows have one value of a unique vindex. */
    public static void run(Catalog catalog, Catalog.OwnedLookup lookup, ShardSession session) {
        WrittenTable owner = new WrittenTable(catalog, lookup.owner());
        LookupUpkeep upkeep = new LookupUpkeep(owner, new RowPlacement(owner, session), session);
        List<Column> columns = owner.tracked();
        // An entry that holds only a digest cannot be told from a duplicate, so it is deleted first.
        boolean replaces =
                lookup.vindex().vindex() instanceof LookupVindex vindex && vindex.unique() && vindex.digestsValues();
        String sql = "select %s from %s lock in share mode"
                .formatted(
                        RowImage.selectList(columns),
                        Printer.identifier(owner.table().name()));
        for (ShardId shard : owner.table().shards()) {
            try (RowStream rows = Materializer.whole(ShardCalls.read(session, shard, sql))) {
                RowImage.Layout layout = new RowImage.Layout(new CellLiterals(rows.columns(), owner), columns, 0);
                Batches.forEach(
                        rows,
                        batch -> upkeep.maintain(
                                lookup.vindex(),
                                batch.stream()
                                        .map(row -> new RowImage(row, layout))
                                        .map(row -> new RowEdit(replaces ? row : null, row))
                                        .toList()));
            }
        }
    }
}
