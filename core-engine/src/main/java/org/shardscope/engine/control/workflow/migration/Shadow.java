package org.shardscope.engine.control.workflow.migration;

import java.util.List;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.control.workflow.copy.Definitions;
import org.shardscope.engine.control.workflow.copy.PrimaryConnections;
import org.shardscope.engine.control.workflow.copy.TableShape;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.TableElement;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.wire.ServerConnection;

/**
 * On one shard, the copy of a table that has the new definition. It has the table's own name in another database, so
 * clients never see it, and its constraints keep their names.
 */
record Shadow(ShardId shard, MigrationStatement change) {
    private static final String SHADOWS = "_vt_shadow";
    private static final String RETIRED = "_vt_retired";

    TableName name() {
        return new TableName(SHADOWS, change.table().name());
    }

    private TableName retired() {
        return new TableName(RETIRED, change.table().name());
    }

    boolean exists(PrimaryConnections links) {
        return TableShape.find(links.to(shard), name()).isPresent();
    }

    /** Makes it afresh, with no rows. */
    void create(PrimaryConnections links) {
        try (PrimaryConnections own = links.another()) {
            ServerConnection server = own.to(shard);
            for (String database : List.of(SHADOWS, RETIRED)) {
                server.update("CREATE DATABASE IF NOT EXISTS " + database + " CHARACTER SET utf8mb4");
            }
            drop(own, true);
            server.update("USE " + SHADOWS);
            CreateTable definition = Definitions.of(server, change.table());
            // MySQL's LIKE would give the checks other names.
            boolean namesChecks = server.kind() == ServerKind.MYSQL
                    && !definition.elements(TableElement.Check.class).isEmpty();
            server.update(
                    namesChecks
                            ? definition.sql()
                            : "CREATE TABLE %s LIKE %s"
                                    .formatted(Printer.print(name()), Printer.print(change.table())));
            server.update(change.settings());
            server.update(change.unqualified());
        }
    }

    /** Whether the new table is in service. */
    boolean isSwappedIn(PrimaryConnections links) {
        return !exists(links) && TableShape.find(links.to(shard), retired()).isPresent();
    }

    void carryCounter(PrimaryConnections links) {
        Definitions.carryCounter(
                links,
                List.of(new Definitions.Located(shard, change.table())),
                List.of(new Definitions.Located(shard, name())));
    }

    /** The server makes both renames or neither. */
    void swapIn(PrimaryConnections links) {
        links.to(shard)
                .update("RENAME TABLE %1$s TO %2$s, %3$s TO %1$s"
                        .formatted(Printer.print(change.table()), Printer.print(retired()), Printer.print(name())));
    }

    void drop(PrimaryConnections links, boolean withRetired) {
        for (TableName table : withRetired ? List.of(name(), retired()) : List.of(name())) {
            if (TableShape.find(links.to(shard), table).isPresent()) {
                links.to(shard).update("DROP TABLE " + Printer.print(table));
            }
        }
    }
}
