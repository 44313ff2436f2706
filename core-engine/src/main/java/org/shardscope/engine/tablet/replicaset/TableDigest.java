package org.shardscope.engine.tablet.replicaset;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.TreeMap;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.tablet.replication.Replication;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.ServerConnection;

/** What a table holds, for telling whether a copy of it is whole. */
public record TableDigest(long rows, String checksum) {
    /** Of each table of a database, as the connection's transaction sees them. */
    static Map<String, TableDigest> ofAll(ServerConnection server, String database) {
        server.update("USE " + Printer.identifier(database));
        Map<String, TableDigest> digests = new TreeMap<>();
        for (Row table : server.query("SHOW FULL TABLES WHERE Table_type <> 'VIEW'")) {
            String name = requireNonNull(table.text(0));
            long rows = Long.parseLong(Replication.value(server, "SELECT COUNT(*) FROM " + Printer.identifier(name)));
            Row sum = server.query("CHECKSUM TABLE " + Printer.identifier(name) + " EXTENDED")
                    .getFirst();
            digests.put(name, new TableDigest(rows, String.valueOf(sum.text(1))));
        }
        return digests;
    }
}
