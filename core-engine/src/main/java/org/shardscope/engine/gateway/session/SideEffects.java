package org.shardscope.engine.gateway.session;

import static java.util.Objects.requireNonNull;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.gateway.shard.SessionRelay;
import org.shardscope.engine.tablet.query.PooledConnection;
import org.shardscope.engine.wire.ServerConnection;

/** Brings back what a statement leaves in the session of the server that runs it: {@code @v := x} and LAST_INSERT_ID(). */
final class SideEffects implements SessionRelay {
    private final SessionState session;
    private final Set<String> variables;
    private final boolean everyQuery;

    /** Without {@code everyQuery}, only those count that spell out an effect, as the printer writes it. */
    SideEffects(SessionState session, Set<String> variables, boolean everyQuery) {
        this.session = session;
        this.variables = variables;
        this.everyQuery = everyQuery;
    }

    @Override
    public @Nullable String before(String query) {
        return everyQuery || query.contains("last_insert_id(") || query.contains(":=")
                ? "SET last_insert_id = " + Long.toUnsignedString(session.link.lastInsertId())
                : null;
    }

    @Override
    public void after(PooledConnection connection, boolean adopts) {
        ServerConnection server = connection.server();
        if (adopts) {
            session.link.setLastInsertId(Long.parseUnsignedLong(requireNonNull(
                    server.query("SELECT LAST_INSERT_ID()").getFirst().text(0))));
        }
        if (!variables.isEmpty()) {
            UserVariables.assign(UserVariables.read(variables, server::execute, session.services.server()), session);
            // The pool must know what the connection now holds, to keep it from the next client.
            connection.apply(session.link.settings());
        }
    }
}
