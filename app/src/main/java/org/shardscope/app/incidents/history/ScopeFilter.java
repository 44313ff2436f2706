package org.shardscope.app.incidents.history;

import java.io.IOException;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import org.shardscope.app.monitor.series.Subject;

/** Picks the cells of a tally that make up a scope's total, and each only once. */
final class ScopeFilter {
    /** The label of what lies in the scope but was kept only by its server. */
    static final int REST = 0;

    static final int OUTSIDE = -1;

    private final Subject[] places;
    private final BitSet inside = new BitSet();
    private final boolean whole;
    private final Optional<BitSet> statements;

    ScopeFilter(NameBook names, Subject scope, boolean ofStatements) throws SQLException, IOException {
        Map<Integer, Subject> servers = names.servers();
        places = new Subject[servers.keySet().stream().max(Integer::compare).orElse(0) + 1];
        servers.forEach((id, server) -> {
            inside.set(id, scope.contains(server));
            places[id] = server.keyspace().isEmpty() || scope.depth().compareTo(Subject.Depth.SHARD) >= 0
                    ? server
                    : server.parent();
        });
        whole = inside.cardinality() == servers.size();
        // A statement belongs to one keyspace, so there its total needs no server.
        statements = ofStatements && !whole && scope.depth() == Subject.Depth.KEYSPACE
                ? Optional.of(names.statementsOf(scope.keyspace()))
                : Optional.empty();
    }

    /** The label to count the cell under. */
    int label(int label, int server) {
        if (server == Tally.ANY) {
            return whole || (statements.isPresent() && statements.get().get(label)) ? label : OUTSIDE;
        }
        return !inside.get(server) || (label == Tally.ANY && (whole || statements.isPresent())) ? OUTSIDE : label;
    }

    boolean has(int server) {
        return inside.get(server);
    }

    /** One more than the highest id. */
    int serverCount() {
        return places.length;
    }

    /** The server's shard or, within one shard, itself. */
    Subject place(int server) {
        return places[server];
    }
}
