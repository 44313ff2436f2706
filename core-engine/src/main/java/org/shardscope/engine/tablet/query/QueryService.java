package org.shardscope.engine.tablet.query;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerAddress;
import org.shardscope.engine.wire.ServerConnection;

/**
 * A tablet's query path: a pool of connections to its server, and the statistics of what they ran.
 *
 * <p>It connects only when asked, so the server may start later or restart. A borrower never waits for another, which
 * rules out deadlocks in the pool; the gateway's limit on clients bounds its size.
 */
public final class QueryService implements AutoCloseable {
    private static final int ALWAYS_KEPT = 64;
    /** With many clients the need swings by hundreds within a second, and connecting costs as much as ten queries. */
    private static final long SURPLUS_IDLE_NANOS = Duration.ofSeconds(10).toNanos();

    /** No server restarts this quickly, so a connection that was in use since then needs no check. */
    private static final long TRUSTED_IDLE_NANOS = Duration.ofMillis(100).toNanos();

    private final ServerAddress address;
    private final QueryStats stats = new QueryStats();
    /** Most recently used first. */
    private final Deque<PooledConnection> idle = new ArrayDeque<>();

    private final Set<PooledConnection> open = new HashSet<>();
    private final AtomicLong connectionsOpened = new AtomicLong();
    private boolean closed;
    private volatile boolean suspended;

    public QueryService(String host, int port, String user, String password, String keyspace) {
        address = new ServerAddress(host, port, user, password, keyspace);
    }

    public ServerAddress address() {
        return address;
    }

    public QueryStats stats() {
        return stats;
    }

    /** Grows before the first loan after a restart of the server, among other times. */
    public long connectionsOpened() {
        return connectionsOpened.get();
    }

    /** Lends a connection to the keyspace's database that carries exactly these settings. */
    public PooledConnection borrow(ConnectionSettings settings) {
        if (suspended) {
            throw notServing();
        }
        PooledConnection connection = takeIdle(settings);
        while (connection != null
                && (!connection.catchUp()
                        || (connection.idleNanos() > TRUSTED_IDLE_NANOS
                                && !connection.server().ping()))) {
            connection.close();
            connection = takeIdle(settings);
        }
        if (connection == null) {
            connection = connect(settings.foundRows());
        }
        try {
            connection.apply(settings);
        } catch (SqlError e) {
            connection.close();
            throw e;
        }
        return connection;
    }

    synchronized List<PooledConnection> connections() {
        return List.copyOf(open);
    }

    /** Lends no connection until {@link #resume}. Those on loan go on. */
    public void refuseLoans() {
        suspended = true;
    }

    /** Cuts all connections, and lends none until {@link #resume}. */
    public synchronized void suspend() {
        suspended = true;
        idle.forEach(connection -> connection.server().close());
        idle.clear();
        open.forEach(connection -> connection.server().abort());
        open.clear();
    }

    /** Lends only new connections from now on, which have the server's present defaults. */
    public synchronized void resume() {
        open.forEach(PooledConnection::retire);
        idle.forEach(connection -> connection.server().close());
        idle.forEach(open::remove);
        idle.clear();
        suspended = closed;
    }

    @Override
    public synchronized void close() {
        closed = true;
        suspend();
    }

    void giveBack(PooledConnection connection) {
        if (keep(connection) instanceof PooledConnection unwanted) {
            unwanted.server().close();
        }
    }

    /** Returns a connection that the pool gives up: this one, or else its oldest. */
    private synchronized @Nullable PooledConnection keep(PooledConnection connection) {
        PooledConnection unwanted = connection;
        if (!suspended && connection.isReusable()) {
            idle.addFirst(connection);
            if (idle.size() <= ALWAYS_KEPT || idle.getLast().idleNanos() < SURPLUS_IDLE_NANOS) {
                return null;
            }
            unwanted = idle.removeLast();
        }
        open.remove(unwanted);
        return unwanted;
    }

    private synchronized @Nullable PooledConnection takeIdle(ConnectionSettings settings) {
        PooledConnection best = null;
        for (PooledConnection candidate : idle) {
            if (candidate.settings().equals(settings)) {
                best = candidate;
                break;
            }
            if (best == null && candidate.settings().foundRows() == settings.foundRows()) {
                best = candidate;
            }
        }
        if (best != null) {
            idle.remove(best);
        }
        return best;
    }

    private PooledConnection connect(boolean foundRows) {
        ServerConnection server = ServerConnection.open(address, foundRows);
        connectionsOpened.incrementAndGet();
        PooledConnection connection = new PooledConnection(this, server, new ConnectionSettings(foundRows, Map.of()));
        synchronized (this) {
            if (!suspended) {
                open.add(connection);
                return connection;
            }
        }
        server.close();
        throw notServing();
    }

    private SqlError notServing() {
        return new SqlError(ErrorCode.SERVER_UNREACHABLE, "The tablet at " + address + " is not serving");
    }
}
