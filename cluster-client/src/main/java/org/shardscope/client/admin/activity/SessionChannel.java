package org.shardscope.client.admin.activity;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.net.ConnectFailure;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.WatchSession;

/** A server over SQL: a plain one, or a tablet's by a shard target on the gateway. It connects again after a failure. */
final class SessionChannel implements ServerChannel {
    interface Opener {
        WatchSession open() throws SqlFailure;
    }

    private final ClusterClient client;
    private final Opener opener;
    private final Consumer<String> onSending;
    private volatile @Nullable WatchSession session;
    private volatile boolean closed;
    /** Trying on could get the account locked. */
    private @Nullable SqlFailure refusedLogin;

    SessionChannel(ClusterClient client, Opener opener, Consumer<String> onSending) {
        this.client = client;
        this.opener = opener;
        this.onSending = onSending;
    }

    @Override
    public List<List<String>> read(String sql) throws SqlFailure {
        WatchSession open = session();
        try {
            onSending.accept(sql);
            return open.read(sql);
        } catch (SqlFailure e) {
            if (e.connectionLost()) {
                session = null;
            } else {
                onSending.accept("SHOW WARNINGS"); // The session follows an error with it.
            }
            throw e;
        }
    }

    @Override
    public void kill(long connection) throws ClusterException {
        if (whyNoKill().isPresent()) {
            throw new ClusterException(whyNoKill().get());
        }

        // Never on a new session, which could have reached a server that has restarted since the check.
        requireNonNull(session).kill(connection);
    }

    @Override
    public Optional<String> whyNoKill() {
        return client.capabilities().sharded()
                ? Optional.of("Ending a connection on a tablet's server needs vtctld, which this connection lacks.")
                : Optional.empty();
    }

    private WatchSession session() throws SqlFailure {
        WatchSession open = session;
        if (open != null) {
            return open;
        }
        if (refusedLogin != null) {
            throw refusedLogin;
        }
        try {
            open = opener.open();
        } catch (SqlFailure e) {
            refusedLogin = ConnectFailure.isRefusedLogin(e) ? e : null;
            throw e;
        }
        session = open;
        if (closed) {
            open.close();
        }
        return open;
    }

    @Override
    public void close() {
        closed = true;
        WatchSession open = session;
        if (open != null) {
            open.close();
        }
    }
}
