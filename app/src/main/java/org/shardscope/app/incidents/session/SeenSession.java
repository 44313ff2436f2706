package org.shardscope.app.incidents.session;

import java.util.Optional;
import org.shardscope.app.incidents.statement.WatchedStatement;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.admin.activity.ServerSession;
import org.shardscope.client.admin.activity.WaitKind;

/**
 * A session on its server.
 *
 * @param statement the one that it runs or, if it is idle, ran last; empty if that is not known
 */
public record SeenSession(Subject server, ServerSession session, Optional<WatchedStatement> statement) {
    public boolean isActive() {
        return session.state() != WaitKind.IDLE;
    }

    public boolean continues(SeenSession earlier) {
        return server.equals(earlier.server) && session.continues(earlier.session);
    }

    /** Such as "connection 12 on zone1-0000000100 of shop/-80". */
    public String name() {
        long id = session.connection();
        String who =
                id > 0 ? "connection " + id : id < 0 ? "gateway session " + -id : "a transaction with no connection";
        return who + " on " + server.tablet()
                + (server.keyspace().isEmpty() ? "" : " of " + server.parent().name());
    }
}
