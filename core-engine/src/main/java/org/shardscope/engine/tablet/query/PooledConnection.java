package org.shardscope.engine.tablet.query;

import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Protocol;
import org.shardscope.engine.wire.ServerConnection;

/** A connection on loan from a {@link QueryService}. Closing it gives it back, and must happen only once. */
public final class PooledConnection implements AutoCloseable {
    private final QueryService owner;
    private final ServerConnection server;
    private volatile ConnectionSettings settings;
    private volatile @Nullable RunningQuery running;
    private boolean reusable = true;
    private volatile boolean repliesLeft;
    private long idleSince;

    PooledConnection(QueryService owner, ServerConnection server, ConnectionSettings settings) {
        this.owner = owner;
        this.server = server;
        this.settings = settings;
    }

    public ServerConnection server() {
        return server;
    }

    public ConnectionSettings settings() {
        return settings;
    }

    /** Tells the tablet's /livequeryz of a client's query, or with null that it has ended. */
    public void setRunning(@Nullable RunningQuery query) {
        running = query;
    }

    Optional<RunningQuery> running() {
        return Optional.ofNullable(running);
    }

    boolean inTransaction() {
        return !repliesLeft && (server.status() & Protocol.STATUS_IN_TRANSACTION) != 0;
    }

    /** Changes the session's variables, with no round trip if it has them already. */
    public void apply(ConnectionSettings wanted) {
        if (wanted.equals(settings)) {
            return;
        }
        boolean wasReusable = reusable;
        // A SET that fails may have made some of its changes.
        reusable = false;
        server.update(wanted.changeFrom(settings));
        reusable = wasReusable;
        settings = wanted;
    }

    /** Wipes all that the borrower did to the session: variables, temporary tables and any transaction. */
    public void reset() {
        resetUnawaited();
        catchUp();
    }

    /** As {@link #reset}, for a connection that is given back next. */
    public void resetUnawaited() {
        try {
            server.sendReset();
            settings = new ConnectionSettings(settings.foundRows(), Map.of());
            leaveReplies();
        } catch (SqlError e) {
            retire();
        }
    }

    /** Sends what is queued, and leaves the replies to the next borrower, by whose time they are there. */
    public void leaveReplies() {
        server.flush();
        repliesLeft = true;
    }

    /** Reads the replies that were left, and says whether the connection is fit for use. */
    boolean catchUp() {
        try {
            if (repliesLeft) {
                repliesLeft = false;
                server.catchUp();
            }
        } catch (SqlError e) {
            retire();
        }
        return isReusable();
    }

    /** Keeps the connection from being lent again, as it holds state that the pool does not know. */
    public void retire() {
        reusable = false;
    }

    @Override
    public void close() {
        running = null;
        idleSince = System.nanoTime();
        owner.giveBack(this);
    }

    boolean isReusable() {
        return reusable && server.isOpen() && (repliesLeft || (server.isIdle() && !inTransaction()));
    }

    long idleNanos() {
        return System.nanoTime() - idleSince;
    }
}
