package org.shardscope.app.workbench.session;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.across.CrossQuery;
import org.shardscope.app.across.CrossSession;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.guard.Guard;
import org.shardscope.app.workbench.guard.NotSent;
import org.shardscope.app.workbench.guard.ReadOnlyRule;
import org.shardscope.app.workbench.text.ParsedSql;
import org.shardscope.client.sql.ResultSink;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Statement;

/**
 * The gate that every statement of the Workbench passes. It connects on first use, and again after a loss, on the
 * target last chosen, and sends no statement twice. Calls block, and only those that stop it may overlap another.
 */
public final class GuardedSession implements SqlSession {
    private static final Duration IDLE_BEFORE_PING = Duration.ofSeconds(5);

    private final ClusterConnection connection;
    private final Guard guard;
    private volatile @Nullable Link link;
    private volatile @Nullable Flight flight;
    private volatile @Nullable CrossSession crossing;
    private volatile String target;
    private volatile Dialect dialect = Dialect.DEFAULT;
    private volatile boolean halted;
    private volatile boolean closed;
    private volatile boolean transactionLost;
    private Set<String> confirmed = Set.of();
    private long lastUse;

    public GuardedSession(ClusterConnection connection, Guard guard, String target) {
        this.connection = connection;
        this.guard = guard;
        this.target = target;
    }

    public String target() {
        return target;
    }

    /** The server's, once it has been reached. */
    public Dialect dialect() {
        return dialect;
    }

    /** Whether a transaction ended with its connection, and the user has neither rolled back nor begun another since. */
    public boolean transactionLost() {
        return transactionLost;
    }

    public boolean halted() {
        return halted;
    }

    public void requireNotHalted() throws NotSent {
        if (halted) {
            throw new NotSent("It was cancelled before it was sent.");
        }
    }

    @Override
    public boolean inTransaction() {
        Link open = link;
        return open != null && open.session().inTransaction();
    }

    @Override
    public boolean isAlive() {
        Link open = link;
        return open != null && open.session().isAlive();
    }

    /** Connects now, for a script that begins with this statement. A USE needs no working target before it. */
    public void connect(String firstSql) throws SqlFailure {
        if (link == null && ParsedSql.of(firstSql, dialect).tree().orElse(null) instanceof Statement.Use use) {
            open(use.target());
            target = use.target();
        }
        connected();
    }

    /** Asks about a whole script before any of it runs, and not again until {@link #resume}. */
    public void confirmAll(List<String> statements) throws NotSent {
        if (!connection.readOnly()) {
            guard.confirm(statements.stream().map(sql -> ParsedSql.of(sql, dialect)), target);
            confirmed = Set.copyOf(statements);
        }
    }

    @Override
    public void run(String sql, ResultSink sink) throws SqlFailure {
        connect(sql);
        ParsedSql statement = ParsedSql.of(sql, dialect);
        boolean readOnly = connection.readOnly();
        if (!readOnly && !confirmed.contains(sql)) {
            guard.confirm(Stream.of(statement), target);
        }
        Link open = revived();
        readOnly |= connection.readOnly();
        admit(statement, open, readOnly);
        boolean wasInTransaction = open.session().inTransaction();
        try {
            send(open, statement, sink, readOnly);
        } catch (SqlFailure e) {
            // Vitess stops a statement by closing the shard's connection. A COMMIT would then keep the other shards'
            // half.
            boolean broken = halted && wasInTransaction && open.isVitess() && !(e instanceof NotSent);
            throw e.connectionLost() || broken ? lost(statement, wasInTransaction) : e;
        } catch (RuntimeException | OutOfMemoryError e) {
            forget(wasInTransaction);
            throw e;
        } finally {
            lastUse = System.nanoTime();
        }
        if (statement.tree().orElse(null) instanceof Statement.Use use) {
            target = use.target();
        }
        transactionLost &= !statement.is(Statement.Rollback.class) && !statement.is(Statement.Begin.class);
    }

    /** Runs a query that reads other connections, each through a session like this one, so that Cancel reaches it. */
    public void runAcross(CrossSession across, CrossQuery query, ResultSink sink) throws SqlFailure {
        crossing = across;
        try {
            requireNotHalted();
            across.run(query, sink);
        } finally {
            crossing = null;
        }
    }

    private void admit(ParsedSql statement, Link open, boolean readOnly) throws NotSent {
        if (readOnly) {
            Guard.requireRead(statement);
            if (open.inWritableTransaction() && !statement.is(Statement.Rollback.class)) {
                throw new NotSent(
                        "This transaction began before the connection became read-only. Roll it back, or allow changes again.");
            }
        }
        // The rest of a transaction must not run without its start, nor its COMMIT seem to succeed.
        if (transactionLost
                && (statement.is(Statement.Commit.class)
                        || ReadOnlyRule.objection(statement).isPresent())) {
            throw new NotSent(
                    "The transaction was lost with its connection. Roll back, or begin another, before you write.");
        }
    }

    private void send(Link open, ParsedSql statement, ResultSink sink, boolean readOnly) throws SqlFailure {
        boolean wrapped = open.prepare(statement, readOnly);
        Flight next = new Flight(connection.client(), open, statement);
        // Work that is cancelled must still be able to end the transaction that it began.
        boolean undoes = statement.isAny(List.of(Statement.Rollback.class, Statement.RollbackTo.class));
        // A COMMIT that is killed while it waits for a replica reports success.
        flight = statement.is(Statement.Commit.class) ? null : next;
        SqlFailure failure = null;
        try {
            if (!undoes) {
                requireNotHalted();
            }
            open.session().run(next.tagged(open.text(statement)), sink);
        } catch (SqlFailure e) {
            failure = next.untagged(e);
        } finally {
            flight = null;
            next.end();
        }
        if (wrapped && (failure == null || !failure.connectionLost())) {
            release(open);
        }
        if (failure != null) {
            throw failure;
        }
        open.ran(statement);
        dialect = open.dialect();
    }

    private void release(Link open) {
        try {
            open.release();
        } catch (SqlFailure _) {
            forget(false); // A shard's connection has gone, as after a cancel. Dropping ours ends the rest.
        }
    }

    private Link connected() throws SqlFailure {
        Link open = link;
        return open != null ? open : open(target);
    }

    private Link open(String on) throws SqlFailure {
        Link open;
        try {
            open = Link.open(connection.client(), on);
        } catch (SqlFailure e) {
            throw new NotSent(Words.reason(e));
        }
        link = open;
        dialect = open.dialect();
        lastUse = System.nanoTime();
        if (closed) {
            forget(false);
            throw new NotSent("The tab was closed.");
        }
        return open;
    }

    /** Servers drop idle connections. Finding that out first saves doubt about whether a write arrived. */
    private Link revived() throws SqlFailure {
        Link open = connected();
        boolean wasInTransaction = open.session().inTransaction();
        boolean replaceable = open.pristine();
        if (System.nanoTime() - lastUse < IDLE_BEFORE_PING.toNanos()
                || open.session().isAlive()) {
            return open;
        }
        forget(wasInTransaction);
        if (replaceable) {
            return connected();
        }
        throw loss("The statement was not sent.", wasInTransaction);
    }

    private SqlFailure lost(ParsedSql statement, boolean wasInTransaction) {
        forget(wasInTransaction);
        if (statement.is(Statement.Commit.class)) {
            return loss("The transaction may or may not have been committed: check its rows.", false);
        }
        boolean undone = ReadOnlyRule.objection(statement).isEmpty()
                || (wasInTransaction
                        && statement.isAny(
                                List.of(Statement.Insert.class, Statement.Update.class, Statement.Delete.class)));
        return loss(
                undone
                        ? "The statement was not sent again."
                        : "The statement may or may not have taken effect, and was not sent again.",
                wasInTransaction);
    }

    private SqlFailure loss(String fate, boolean wasInTransaction) {
        return new SqlFailure(
                (halted ? "Cancelling ended the connection. " : "The connection was lost. ") + fate
                        + (wasInTransaction
                                ? " The open transaction was lost, and what it had not committed is rolled back."
                                : "")
                        + " The next statement reconnects" + (target.isEmpty() ? "" : " to " + target)
                        + ", without this session's variables and settings.",
                0,
                true);
    }

    private void forget(boolean wasInTransaction) {
        transactionLost |= wasInTransaction;
        disconnect();
        link = null;
    }

    /** Keeps further statements but a rollback from being sent, at once. The result stops the one under way, and blocks. */
    Callable<Boolean> halt() {
        halted = true;
        Flight running = flight;
        CrossSession across = crossing;
        return () -> {
            if (across != null) {
                across.cancel();
            }
            if (running != null) {
                running.stop();
            }
            return running != null;
        };
    }

    /** A new piece of work begins. */
    void resume() {
        halted = false;
        confirmed = Set.of();
    }

    @Override
    public void cancel() throws SqlFailure {
        try {
            halt().call();
        } catch (Exception e) {
            throw new SqlFailure(Words.reason(e), 0, false);
        }
    }

    /** Drops the connection, which fails a statement under way without necessarily stopping it on the server. */
    void disconnect() {
        Link open = link;
        if (open != null) {
            open.session().close();
        }
    }

    @Override
    public void close() {
        closed = true;
        disconnect();
    }
}
