package org.shardscope.engine.gateway.session.show;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.gateway.shard.ServedTablet;
import org.shardscope.engine.tablet.query.ConnectionSettings;
import org.shardscope.engine.tablet.query.PooledConnection;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Results;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/** The SHOW statements about tablets, in vtgate's shapes. */
public final class TabletShows {
    private TabletShows() {}

    public static RowStream tablets(Stream<ServedTablet> tablets) {
        return Results.table(
                tablets.map(tablet -> Row.ofText(
                        tablet.alias().replaceFirst("-\\d+$", ""),
                        tablet.shard().keyspace(),
                        tablet.shard().name(),
                        tablet.type().name(),
                        firstRow(tablet, "SELECT 1").isEmpty() ? "NOT_SERVING" : "SERVING",
                        tablet.alias(),
                        tablet.queries().address().host(),
                        tablet.type() == TabletType.PRIMARY && tablet.group() != null
                                ? tablet.group()
                                        .primarySince()
                                        .truncatedTo(ChronoUnit.SECONDS)
                                        .toString()
                                : "")),
                "Cell",
                "Keyspace",
                "Shard",
                "TabletType",
                "State",
                "Alias",
                "Hostname",
                "PrimaryTermStartTime");
    }

    public static RowStream replication(Stream<ServedTablet> tablets) {
        return Results.table(
                tablets.filter(tablet -> tablet.type() != TabletType.PRIMARY).map(TabletShows::replication),
                "Keyspace",
                "Shard",
                "TabletType",
                "Alias",
                "Hostname",
                "ReplicationSource",
                "ReplicationHealth",
                "ReplicationLag",
                "ThrottlerStatus");
    }

    private static Row replication(ServedTablet tablet) {
        Map<String, String> status = firstRow(tablet, "SHOW REPLICA STATUS");
        return Row.ofText(
                tablet.shard().keyspace(),
                tablet.shard().name(),
                tablet.type().name(),
                tablet.alias(),
                tablet.queries().address().host(),
                status.isEmpty() ? "" : status.get("Source_Host") + ":" + status.get("Source_Port"),
                JsonNodeFactory.instance
                        .objectNode()
                        .put("EventStreamRunning", status.getOrDefault("Replica_IO_Running", ""))
                        .put("EventApplierRunning", status.getOrDefault("Replica_SQL_Running", ""))
                        .put("LastError", status.getOrDefault("Last_Error", ""))
                        .toString(),
                status.getOrDefault("Seconds_Behind_Source", "-1"),
                ThrottlerShows.ownLag(tablet));
    }

    /** The cells by MySQL's names for their columns; none if there is no row or the server is down. */
    private static Map<String, String> firstRow(ServedTablet tablet, String sql) {
        Map<String, String> cells = new HashMap<>();
        try (PooledConnection connection = tablet.queries().borrow(ConnectionSettings.DEFAULT)) {
            RowStream result = (RowStream) connection.server().execute(sql);
            for (Row row : result.toList()) {
                for (int i = 0; i < row.size(); i++) {
                    String name = result.columns()
                            .get(i)
                            .name()
                            .replace("Master", "Source")
                            .replace("Slave", "Replica");
                    cells.putIfAbsent(name, requireNonNullElse(row.text(i), "NULL"));
                }
            }
        } catch (SqlError down) {
            return Map.of();
        }
        return cells;
    }
}
