package org.shardscope.engine.gateway.schema;

import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.gateway.shard.ServedTablets;
import org.shardscope.engine.plan.write.Volatility;
import org.shardscope.engine.sql.ColumnSpec;
import org.shardscope.engine.sql.DdlDetail;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Statement.Ddl;
import org.shardscope.engine.tablet.query.ConnectionSettings;
import org.shardscope.engine.tablet.query.PooledConnection;
import org.shardscope.engine.value.SqlError;

/** Refuses a new column whose default would give a row one value on one server, and another on the next. */
record AddedDefaults(Ddl ddl, Keyspace keyspace, Catalog catalog, ServedTablets tablets) {
    /**
     * A direct change runs on each replica again, with the same NOW() throughout the keyspace. An online one sends its
     * rows to the replicas, and each shard makes them at a time of its own.
     */
    void check(boolean online) {
        if (!(ddl.detail() instanceof DdlDetail.AlterTable alter
                        && keyspace.findTable(ddl.names().getFirst().name()) instanceof Table table)
                || table.schema() == null) {
            return;
        }
        boolean acrossKeyspaces = catalog.copiesOf(table).size() > 1;
        boolean copied = acrossKeyspaces
                || (table.kind() == Table.Kind.REFERENCE && table.shards().size() > 1);
        for (ColumnSpec column : alter.added()) {
            if (column.defaultSql() instanceof String sql
                    && ((Volatility.isRandom(sql) && (copied || (!online && hasReplicas())))
                            || (Volatility.readsClock(sql) && (acrossKeyspaces || (copied && online))))
                    && table.shards().stream().anyMatch(shard -> hasRows(table, shard))) {
                throw SqlError.unsupported(
                        "adding %s with DEFAULT %s to %s, as each %s would give its rows other values. Add the column, fill it with an UPDATE, then set its default"
                                .formatted(column.name(), sql, table, copied ? "copy" : "replica"));
            }
        }
    }

    private boolean hasReplicas() {
        return tablets.all().size() > tablets.primaries().size();
    }

    private boolean hasRows(Table table, ShardId shard) {
        try (PooledConnection connection = tablets.primary(shard).queries().borrow(ConnectionSettings.DEFAULT)) {
            return !connection
                    .server()
                    .query("SELECT 1 FROM " + Printer.identifier(table.name()) + " LIMIT 1")
                    .isEmpty();
        }
    }
}
