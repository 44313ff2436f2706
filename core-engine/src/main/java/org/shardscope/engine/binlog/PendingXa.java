package org.shardscope.engine.binlog;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.shardscope.client.support.Waiting;
import org.shardscope.engine.wire.ServerConnection;

/** What a server may have under way of distributed transactions. */
public enum PendingXa {
    STATEMENTS("SELECT CONCAT(ID, INFO) FROM information_schema.PROCESSLIST WHERE INFO LIKE 'XA %'", 0),
    COMMITS("SELECT INFO FROM information_schema.PROCESSLIST WHERE INFO LIKE 'XA COMMIT%'", 0),
    PREPARED("XA RECOVER", 3);

    private final String query;
    private final int column;

    PendingXa(String query, int column) {
        this.query = query;
        this.column = column;
    }

    /** Waits for those that are there now. Returns the ones left when the limit passes or the thread is interrupted. */
    public Set<String> awaitEnd(ServerConnection server, Duration limit) {
        Set<String> awaited = new HashSet<>(list(server));
        if (!awaited.isEmpty()) {
            Waiting.until(limit, () -> {
                awaited.retainAll(list(server));
                return awaited.isEmpty();
            });
        }
        return awaited;
    }

    private List<String> list(ServerConnection server) {
        return server.query(query).stream()
                .map(row -> String.valueOf(row.text(column)))
                .toList();
    }
}
