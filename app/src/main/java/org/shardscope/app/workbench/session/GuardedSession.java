package org.shardscope.app.workbench.session;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.across.CrossQuery;
import org.shardscope.app.across.CrossSession;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.sqltext.ParsedSql;
import org.shardscope.app.sqltext.ReadOnlyRule;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.guard.Consent;
import org.shardscope.app.workbench.guard.ProductionGuard;
import org.shardscope.app.workbench.guard.ProductionRule;
import org.shardscope.app.workbench.guard.WriteAudit;
import org.shardscope.client.sql.KeptRows;
import org.shardscope.client.sql.NotSent;
import org.shardscope.client.sql.ResultSink;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlResult;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.support.Deadline;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.ObjectKind;
import org.shardscope.engine.sql.Statement;

/**
 * The gate that every statement of the Workbench passes. It connects on first use, and again after a loss, on the
 * target last chosen, and sends no statement twice. Calls block, and only those that stop it may overlap another.
 */
public final class GuardedSession implements SqlSession {
    private static final Duration IDLE_BEFORE_PING = Duration.ofSeconds(5);

    private final ClusterConnection connection;
    private final ProductionGuard guard;
    private volatile @Nullable TabConnection link;
    private volatile @Nullable RunningStatement underWay;
    private volatile @Nullable CrossSession crossing;
    private volatile String target;
    private volatile Dialect dialect = Dialect.DEFAULT;
    private volatile boolean halted;
    private volatile boolean closed;
    private volatile boolean transactionLost;
    private volatile boolean ownZone;
    private Map<String, Consent> confirmed = Map.of();
    private volatile Runnable onMove = () -> {};
    private final WriteAudit audit;
    private Deadline nextPing = Deadline.after(Duration.ZERO);

    public GuardedSession(ClusterConnection connection, ProductionGuard guard, String target) {
        this.connection = connection;
        this.guard = guard;
        this.target = target;
        audit = new WriteAudit(connection);
    }

    /** For reading alone: it declines whatever would need a question. */
    public static GuardedSession unattended(ClusterConnection connection, String target) {
        return new GuardedSession(connection, new ProductionGuard(connection, _ -> Consent.DECLINED), target);
    }

    /** The listener is called on the thread that runs the statement. */
    void onMove(Runnable listener) {
        onMove = listener;
    }

    public String target() {
        return target;
    }

    /** Empty where the target names none. */
    public String keyspace() {
        return TargetParts.parse(target, connection.capabilities().sharded()).keyspace();
    }

    /** Whether a statement may have given it another time zone than the server's. */
    public boolean hasOwnZone() {
        return ownZone;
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
        TabConnection open = link;
        return open != null && open.session().inTransaction();
    }

    @Override
    public boolean isAlive() {
        TabConnection open = link;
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
    public void confirmAll(List<String> statements) throws SqlFailure {
        if (!connection.readOnly()) {
            Consent consent = ask(statements);
            confirmed = statements.stream().collect(Collectors.toMap(sql -> sql, _ -> consent, (first, _) -> first));
        }
    }

    private Consent ask(List<String> statements) throws SqlFailure {
        return guard.confirm(
                statements.stream().map(sql -> ParsedSql.of(sql, dialect)),
                target,
                () -> revived().value("SELECT @@ddl_strategy"));
    }

    @Override
    public void run(String sql, ResultSink sink) throws SqlFailure {
        run(sql, sink, false);
    }

    @Override
    public SqlResult.Rows queryStreamed(String sql) throws SqlFailure {
        KeptRows kept = new KeptRows(Integer.MAX_VALUE);
        run(sql, kept, true);
        return (SqlResult.Rows) kept.result();
    }

    private void run(String sql, ResultSink sink, boolean streamed) throws SqlFailure {
        connect(sql);
        ParsedSql statement = ParsedSql.of(sql, dialect);
        Optional<String> change = ReadOnlyRule.objection(statement);
        Consent consent = Consent.AS_WRITTEN;
        if (!connection.readOnly()) {
            consent = confirmed.containsKey(sql) ? confirmed.get(sql) : ask(List.of(sql));
        } else if (change.isPresent()) {
            // The client would refuse it too, unless it were unlocked just now, with no question asked.
            throw NotSent.readOnly(change.get());
        }
        TabConnection open = revived();
        // The rest of a transaction must not run without its start, nor its COMMIT seem to succeed.
        if (transactionLost && (statement.is(Statement.Commit.class) || change.isPresent())) {
            throw new NotSent(
                    "The transaction was lost with its connection. Roll back, or begin another, before you write.");
        }
        boolean online = consent == Consent.ONLINE && ProductionRule.altersTable(statement);
        boolean wasInTransaction = open.session().inTransaction();
        try {
            audit.record(statement, target, online, sink, counted -> {
                if (online) {
                    sendOnline(open, statement, counted);
                } else {
                    send(open, statement, counted, streamed);
                }
            });
            transactionLost &= !statement.is(Statement.Rollback.class) && !statement.is(Statement.Begin.class);
            follow(open, statement);
        } catch (SqlFailure e) {
            // Vitess stops a statement by closing the shard's connection. A COMMIT would then keep the other shards'
            // half.
            boolean broken = halted && wasInTransaction && open.isVitess() && !(e instanceof NotSent);
            throw e.connectionLost() || broken ? lost(statement, wasInTransaction) : e;
        } catch (RuntimeException | OutOfMemoryError e) {
            forget(wasInTransaction);
            throw e;
        } finally {
            nextPing = Deadline.after(IDLE_BEFORE_PING);
        }
    }

    /** Keeps the target that is shown the one that the server has. */
    private void follow(TabConnection open, ParsedSql statement) throws SqlFailure {
        Statement tree = statement.tree().orElse(null);
        if (tree instanceof Statement.Use use) {
            target = use.target();
        }
        ownZone |= statement.key(0).equals("set")
                && statement.sql().toLowerCase(Locale.ROOT).contains("time_zone");
        boolean mayMove = statement.key(0).equals("use")
                || (tree instanceof Statement.Ddl ddl && ddl.kind() == ObjectKind.DATABASE)
                || (statement.key(0).equals("execute")
                        && dialect.isMariaDb()
                        && !connection.capabilities().sharded());
        if (mayMove) {
            target = open.target(target, connection.capabilities().sharded());
            onMove.run();
        }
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

    private void sendOnline(TabConnection open, ParsedSql statement, ResultSink sink) throws SqlFailure {
        String before = open.value("SELECT @@ddl_strategy");
        open.session().execute("SET ddl_strategy = 'vitess'", 0);
        try {
            send(open, statement, sink, false);
        } finally {
            open.session().execute("SET ddl_strategy = " + SqlSession.quoteText(before), 0);
        }
    }

    private void send(TabConnection open, ParsedSql statement, ResultSink sink, boolean streamed) throws SqlFailure {
        // A transaction from before the lock admits nothing but its rollback.
        if (!(connection.readOnly() && statement.is(Statement.Rollback.class))) {
            open.chooseWorkload(statement, streamed);
        }
        RunningStatement next = new RunningStatement(connection, open, statement);
        // Work that is cancelled must still be able to end the transaction that it began.
        boolean undoes = statement.isAny(List.of(Statement.Rollback.class, Statement.RollbackTo.class));
        // A COMMIT that is killed while it waits for a replica reports success.
        underWay = statement.is(Statement.Commit.class) ? null : next;

        try {
            if (!undoes) {
                requireNotHalted();
            }
            open.session().run(next.tagged(statement.sql()), sink);
        } catch (SqlFailure e) {
            throw next.untagged(e);
        } finally {
            underWay = null;
            next.end();
        }
        open.ran(statement);
        dialect = open.dialect();
    }

    private TabConnection connected() throws SqlFailure {
        TabConnection open = link;
        return open != null ? open : open(target);
    }

    private TabConnection open(String on) throws SqlFailure {
        TabConnection open;
        try {
            open = TabConnection.open(connection.client(), on);
        } catch (SqlFailure e) {
            throw new NotSent(Words.reason(e));
        }
        link = open;
        dialect = open.dialect();
        nextPing = Deadline.after(IDLE_BEFORE_PING);
        if (closed) {
            forget(false);
            throw new NotSent("The tab was closed.");
        }
        return open;
    }

    /** Servers drop idle connections. Finding that out first saves doubt about whether a write arrived. */
    private TabConnection revived() throws SqlFailure {
        TabConnection open = connected();
        boolean wasInTransaction = open.session().inTransaction();
        boolean replaceable = open.pristine();
        if (!nextPing.hasPassed() || open.session().isAlive()) {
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

    /** Drops the connection, so that its transaction can never be committed. */
    public void abandonTransaction() {
        forget(true);
    }

    private void forget(boolean wasInTransaction) {
        transactionLost |= wasInTransaction;
        disconnect();
        link = null;
    }

    /** Keeps further statements but a rollback from being sent, at once. The result stops the one under way, and blocks. */
    Callable<Boolean> halt() {
        halted = true;
        RunningStatement running = underWay;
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
        confirmed = Map.of();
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
        TabConnection open = link;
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
