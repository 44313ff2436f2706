package org.shardscope.engine.tablet.replication;

import java.util.List;
import org.shardscope.client.gtid.GtidSet;
import org.shardscope.engine.tablet.server.ControlConnection;

/** Deletes the binary logs of a shard's servers once no replica or follower can need them. */
public final class BinlogPurger {
    private final Replication replication;
    private final List<ControlConnection> servers;
    private final BinlogFollowers followers;

    /** {@code servers} has the primary first. */
    public BinlogPurger(Replication replication, List<ControlConnection> servers, BinlogFollowers followers) {
        this.replication = replication;
        this.servers = servers;
        this.followers = followers;
    }

    public void purge() {
        servers.forEach(this::purge);
    }

    private void purge(ControlConnection server) {
        List<String> files = server.use(connection -> connection.query("SHOW BINARY LOGS")).stream()
                .map(row -> String.valueOf(row.text(0)))
                .toList();
        int oldestNeeded = 0;
        while (oldestNeeded + 1 < files.size() && allHaveReached(server, files.get(oldestNeeded + 1))) {
            oldestNeeded++;
        }
        if (oldestNeeded > 0) {
            String statement = "PURGE BINARY LOGS TO '" + files.get(oldestNeeded) + "'";
            server.use(connection -> connection.update(statement));
        }
    }

    private boolean allHaveReached(ControlConnection server, String file) {
        String position = server.use(connection -> replication.positionBefore(connection, file));
        return followers.haveReached(GtidSet.parse(position))
                && servers.subList(1, servers.size()).stream()
                        .allMatch(replica -> replica.use(connection -> replication.hasApplied(connection, position)));
    }
}
