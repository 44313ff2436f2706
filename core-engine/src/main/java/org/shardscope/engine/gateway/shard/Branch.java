package org.shardscope.engine.gateway.shard;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.support.Waiting;
import org.shardscope.engine.tablet.query.ConnectionSettings;
import org.shardscope.engine.tablet.query.PlanType;
import org.shardscope.engine.tablet.query.PooledConnection;
import org.shardscope.engine.tablet.query.RunningQuery;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Protocol;
import org.shardscope.engine.wire.Reply;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;
import org.shardscope.engine.wire.ServerConnection;

/** A session's connection to one tablet, for one statement or one transaction. */
final class Branch {
    private static final System.Logger LOG = System.getLogger(Branch.class.getName());
    private static final Duration KILL_REPEAT = Duration.ofMillis(100);

    /** The most that the branch has done, which decides how it commits. */
    enum Work {
        READ,
        LOCKED,
        WROTE
    }

    final ServedTablet tablet;
    final PooledConnection connection;
    private final ShardLink link;
    private final ServerConnection server;
    private volatile Work work = Work.READ;
    /** Control statements that were sent and whose replies are unread. */
    private int posted;

    private @Nullable PlanType runningType;
    private long startedAt;
    private volatile boolean running;
    private @Nullable RowStream openRows;
    private @Nullable SqlError loss;
    private volatile boolean killed;
    private @Nullable SessionRelay relay;

    Branch(ShardLink link, ServedTablet tablet, PooledConnection connection) {
        this.link = link;
        this.tablet = tablet;
        this.connection = connection;
        this.server = connection.server();
    }

    Work work() {
        return work;
    }

    void did(Work done) {
        work = done.compareTo(work) > 0 ? done : work;
    }

    /** Why the server no longer has this branch's transaction, if that is so. */
    @Nullable
    SqlError loss() {
        return loss;
    }

    /** Whether a client's query is on the server. Any thread may ask. */
    boolean isRunning() {
        return running;
    }

    long runningSince() {
        return startedAt;
    }

    /** Queues a control statement, which travels with whatever is sent next. If it fails, the branch is lost. */
    void post(String sql) {
        try {
            server.send(sql);
            posted++;
        } catch (SqlError e) {
            lose(e);
        }
    }

    void flush() {
        try {
            server.flush();
        } catch (SqlError e) {
            lose(e);
        }
    }

    /** Sends the posted statements, whose outcome does not matter. The branch must be given back next. */
    void leave() {
        try {
            connection.leaveReplies();
            posted = 0;
        } catch (SqlError e) {
            lose(e);
        }
    }

    /** Waits for the posted statements, and returns whether the branch is intact. */
    boolean settle() {
        try {
            for (; posted > 0; posted--) {
                server.receiveOk();
            }
        } catch (SqlError e) {
            lose(e);
        }
        return loss == null;
    }

    void requireSettled() {
        if (!settle() && loss != null) {
            throw loss;
        }
    }

    /** Sends a query, which the tablet counts if it has a type. A failure to send shows in {@link #receive}. */
    void send(String sql, @Nullable PlanType type) {
        if (running) {
            throw new IllegalStateException("shard " + tablet.shard() + " still has an unfinished query");
        }
        if (link.relay instanceof SessionRelay wanted && wanted.before(sql) instanceof String preparation) {
            post(preparation);
            relay = wanted;
        }
        runningType = type;
        startedAt = System.nanoTime();
        running = true;
        if (type != null) {
            link.queriesSent++;
            connection.setRunning(new RunningQuery(sql, startedAt, () -> link.interrupt(Failures.interrupted())));
        }
        try {
            server.send(type == null || link.comment.isEmpty() ? sql : link.comment + sql);
            server.flush();
        } catch (SqlError e) {
            lose(e);
        }
    }

    Reply receive(@Nullable Diagnostics diagnostics) {
        try {
            requireSettled();
            Reply reply = server.receive();
            if (reply instanceof RowStream rows) {
                RowStream tracked = new TrackedRows(rows, diagnostics);
                openRows = tracked;
                return tracked;
            }
            succeeded(diagnostics);
            return reply;
        } catch (SqlError e) {
            throw failed(e);
        }
    }

    /**
     * Stops the query that began at {@code queryStart}, from any thread. A server forgets a KILL that comes before it
     * has read the query, so this repeats until the query ends.
     */
    synchronized void kill(long queryStart) {
        if (!running || startedAt != queryStart) {
            return;
        }
        // The KILL may land after the query has ended, so no other session may have this connection next.
        connection.retire();
        killed = true;
        try (PooledConnection killer = tablet.queries().borrow(ConnectionSettings.DEFAULT)) {
            killer.server().update("KILL QUERY " + server.id());
            Thread.startVirtualThread(() -> {
                Waiting.pause(KILL_REPEAT);
                kill(queryStart);
            });
        } catch (SqlError e) {
            LOG.log(Level.DEBUG, "cannot interrupt a query on " + tablet.alias(), e);
        }
    }

    /** Makes the connection ready for another query. */
    void closeRows() {
        if (openRows != null) {
            openRows.close();
        }
        if (running) {
            running = false;
            lose(SqlError.general("The reply of shard " + tablet.shard() + " was left unread"));
        }
    }

    /** Drops the connection, which rolls back all that is not prepared. */
    void lose(SqlError cause) {
        server.abort();
        posted = 0;
        loss = loss == null ? cause : loss;
    }

    private void succeeded(@Nullable Diagnostics diagnostics) {
        if (diagnostics != null) {
            diagnostics.collect(server);
        }
        relayBack();
        if (killed && (server.status() & Protocol.STATUS_IN_TRANSACTION) == 0) {
            // A KILL ends a commit's wait for the replicas, and the server then reports success.
            tablet.awaitAcknowledged();
        }
        finished();
    }

    /** Waits for a KILL that is on its way, which must not hit the next statement: it may be a COMMIT. */
    private synchronized void finished() {
        running = false;
        connection.setRunning(null);
        openRows = null;
        if (runningType != null) {
            tablet.queries().stats().record(runningType, System.nanoTime() - startedAt);
        }
    }

    private SqlError failed(SqlError error) {
        finished();
        if (runningType != null) {
            tablet.queries().stats().recordError(error);
        }
        if (error.endsTransaction() || !server.isOpen()) {
            loss = loss == null ? error : loss;
        }
        try {
            // What a statement assigned before it failed stays assigned.
            relayBack();
        } catch (SqlError alsoFailed) {
            error.addSuppressed(alsoFailed);
        }
        return error;
    }

    private void relayBack() {
        SessionRelay due = relay;
        relay = null;
        try {
            if (due != null) {
                due.after(connection, !link.rehearsing);
            }
        } catch (SqlError e) {
            connection.retire();
            throw e;
        }
    }

    private final class TrackedRows implements RowStream {
        private final RowStream rows;
        private final @Nullable Diagnostics diagnostics;

        TrackedRows(RowStream rows, @Nullable Diagnostics diagnostics) {
            this.rows = rows;
            this.diagnostics = diagnostics;
        }

        @Override
        public List<ColumnDefinition> columns() {
            return rows.columns();
        }

        @Override
        public @Nullable Row next() {
            if (openRows != this) {
                return null;
            }
            try {
                Row row = rows.next();
                if (row == null) {
                    succeeded(diagnostics);
                }
                return row;
            } catch (SqlError e) {
                throw failed(e);
            }
        }

        @Override
        public void close() {
            try {
                while (openRows == this) {
                    next();
                }
            } catch (SqlError inUnwantedRows) {
                // If it cost the transaction, the branch's loss says so.
            }
        }
    }
}
