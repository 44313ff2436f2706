package org.shardscope.engine.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.KeyspaceId;

/**
 * What a VSchema says of one table.
 *
 * @param vindexes the primary vindex first
 * @param pinned the keyspace id of all rows of a pinned table, or of a sequence in a sharded keyspace
 * @param source the table, perhaps with its keyspace, that a reference table is a copy of
 */
public record TableRule(
        Table.Kind kind,
        List<ColumnVindex> vindexes,
        @Nullable AutoIncrement autoIncrement,
        @Nullable KeyspaceId pinned,
        @Nullable String source,
        List<Column> columns,
        boolean columnsComplete) {

    public static final TableRule UNSHARDED =
            new TableRule(Table.Kind.UNSHARDED, List.of(), null, null, null, List.of(), false);

    /** A column that a sequence fills. The sequence's name may have a keyspace. */
    public record AutoIncrement(String column, String sequence) {}
}
