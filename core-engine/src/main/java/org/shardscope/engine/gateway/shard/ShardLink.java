package org.shardscope.engine.gateway.shard;

import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.tablet.query.ConnectionSettings;
import org.shardscope.engine.tablet.query.PlanType;
import org.shardscope.engine.tablet.query.PooledConnection;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Reply;
import org.shardscope.engine.wire.RowStream;

/**
 * One session's side of the shards: the settings that its connections carry, and its transaction. It belongs to the
 * session's thread, but for {@link #interrupt}.
 */
public final class ShardLink implements AutoCloseable {

    final Coordinator coordinator;
    long queriesSent;

    @Nullable
    SessionRelay relay;
    /** Set while a statement repeats or rehearses its work, which must leave no trace in the session. */
    boolean rehearsing;

    private long lastInsertId;
    final PrimaryTraffic.Ticket ticket;
    final BorrowedConnections loans;

    private ConnectionSettings settings = ConnectionSettings.DEFAULT;
    private TransactionOptions options = TransactionOptions.DEFAULT;
    private TabletType tabletType = TabletType.PRIMARY;
    private @Nullable Transaction transaction;
    private volatile @Nullable SqlError interruption;
    /** Holds the session's named locks. */
    private volatile @Nullable Branch lockBranch;

    private boolean inStatement;
    /** Goes before each query of the statement, so that a server shows who sent it. */
    String comment = "";
    /** Grows with each statement, so that a late timeout cannot stop the next one. */
    private final AtomicLong statements = new AtomicLong();

    public ShardLink(Coordinator coordinator) {
        this.coordinator = coordinator;
        ticket = coordinator.traffic.new Ticket(this::checkInterrupt);
        loans = new BorrowedConnections(this, coordinator);
        coordinator.links.add(this);
    }

    /** How many queries the session's statements have sent to shards. */
    public long queriesSent() {
        return queriesSent;
    }

    /** The ids of its connections on the servers, by tablet alias. Those that have written come first. Any thread may ask. */
    public Map<String, Long> serverConnections() {
        Map<String, Long> ids = new LinkedHashMap<>();
        loans.all().stream()
                .sorted(Comparator.comparing(Branch::work).reversed())
                .forEach(branch -> ids.putIfAbsent(
                        branch.tablet.alias(), branch.connection.server().id()));
        return ids;
    }

    /** The alias of some primary, for a session that is on none. */
    public String anyPrimary() {
        return coordinator.tablets.primary(allShards().getFirst()).alias();
    }

    public long lastInsertId() {
        return lastInsertId;
    }

    public void setLastInsertId(long id) {
        lastInsertId = id;
    }

    /** For the queries that follow, until the client's statement ends. */
    public void setRelay(@Nullable SessionRelay chosen) {
        relay = chosen;
    }

    public ConnectionSettings settings() {
        return settings;
    }

    public void setSettings(ConnectionSettings changed) {
        settings = changed;
    }

    /** Runs {@code work} with foreign_key_checks off on the shards. */
    public <T> T withoutForeignKeys(Supplier<T> work) {
        ConnectionSettings before = settings;
        // With unique_checks off too, MariaDB would lock an empty table, and could not undo a single statement.
        settings = before.with("foreign_key_checks", "0").without("unique_checks");
        try {
            return work.get();
        } finally {
            settings = before;
        }
    }

    /** The session's defaults. Its isolation level is the one that {@link #settings} give a connection. */
    public TransactionOptions options() {
        return options;
    }

    public void setOptions(TransactionOptions changed) {
        options = changed;
    }

    public TabletType tabletType() {
        return tabletType;
    }

    public void setTabletType(TabletType type) {
        if (type != tabletType && transaction != null) {
            throw new SqlError(
                    ErrorCode.TRANSACTION_IN_PROGRESS,
                    "The tablet type can't be changed while a transaction is in progress");
        }
        tabletType = type;
    }

    /** The options of the client's open transaction, or null if there is none. */
    public @Nullable TransactionOptions openTransaction() {
        return transaction == null ? null : transaction.options;
    }

    /** Whether the client's open transaction has changed a row. */
    public boolean hasWritten() {
        return transaction != null
                && transaction.branches().stream().anyMatch(branch -> branch.work() == Branch.Work.WROTE);
    }

    public void begin(TransactionOptions chosen) {
        transaction = new Transaction(this, chosen, true);
    }

    /** Opens the transaction's snapshot now rather than at its first read. */
    public void openSnapshot() {
        Transaction open = Objects.requireNonNull(transaction);
        if (open.options.isolation() == Isolation.REPEATABLE_READ) {
            open.share(List.of(), allShards(), () -> {});
        }
    }

    public void commit(Diagnostics diagnostics) {
        Transaction ending = transaction;
        transaction = null;
        if (ending != null) {
            try {
                ending.commit(diagnostics);
            } finally {
                loans.leave();
            }
        }
    }

    public void rollback() {
        Transaction ending = transaction;
        transaction = null;
        if (ending != null) {
            ending.rollback();
            loans.leave();
        }
    }

    public void savepoint(String name) {
        if (transaction != null) {
            transaction.savepoints.add(name);
        }
    }

    public void rollBackTo(String savepoint) {
        Transaction open = owning(savepoint);
        open.savepoints.rollBackTo(open.savepoints.find(savepoint));
        SqlError loss = open.loss();
        if (loss != null) {
            rollback();
            throw loss;
        }
    }

    public void release(String savepoint) {
        Savepoints savepoints = owning(savepoint).savepoints;
        savepoints.release(savepoints.find(savepoint));
    }

    /** Runs a statement, which lasts until its reply is read. {@code mayWrite} is false only if it is sure not to. */
    public Reply run(boolean mayWrite, Diagnostics diagnostics, Function<StatementShards, Reply> work) {
        return StatementRun.of(new StatementShards(this, transaction, mayWrite, diagnostics), work);
    }

    /** Runs SQL on a connection that the session then keeps, to the one server where all named locks live. */
    public Reply onLockConnection(String sql, Diagnostics diagnostics) {
        Branch held = lockBranch;
        Branch branch = held != null ? held : borrow(allShards().getFirst(), TabletType.PRIMARY, settings);
        lockBranch = branch;
        try {
            branch.connection.apply(settings);
            branch.send(sql, PlanType.SELECT);
            Reply reply = branch.receive(diagnostics);
            return reply instanceof RowStream rows ? RowStream.of(rows.columns(), rows.toList()) : reply;
        } finally {
            if (!branch.connection.server().isOpen()) {
                releaseNamedLocks();
            }
        }
    }

    /** Makes ready for the client's next statement. */
    public void beginStatement(String clientsComment) {
        comment = clientsComment;
        statements.incrementAndGet();
        interruption = null;
        inStatement = true;
        ticket.beforePlanning();
    }

    /** Waits for any hold on a keyspace that the statement will use, and keeps later holds waiting. */
    public void enter(String keyspace) {
        if (tabletType == TabletType.PRIMARY) {
            ticket.enter(keyspace);
        }
    }

    /** Whether the statement failed only because it was planned before a change. It may then start again. */
    public boolean restartsAfter(SqlError error) {
        if (!ticket.wasTurnedBack(error)) {
            return false;
        }
        if (transaction == null) {
            loans.leave();
        }
        ticket.beforePlanning();
        return true;
    }

    public void endStatement() {
        relay = null;
        inStatement = false;
        if (transaction == null) {
            loans.leave();
        }
    }

    boolean keepsNamedLocksOn(Branch branch) {
        return branch.equals(lockBranch);
    }

    /** Locks on two servers would not exclude each other. The client learns of the loss when it next uses them. */
    void dropNamedLocksUnlessOn(ServedTablet home) {
        Branch branch = lockBranch;
        if (branch != null && !branch.tablet.equals(home)) {
            branch.connection.server().abort();
        }
    }

    /** Throws if the statement was killed, for work that goes on without the servers. */
    public void checkInterrupt() {
        SqlError reason = interruption;
        if (reason != null) {
            throw reason;
        }
    }

    public Future<?> interruptAfter(Duration limit) {
        long statement = statements.get();
        Runnable stop = () -> {
            if (statements.get() == statement) {
                interrupt(new SqlError(
                        ErrorCode.STATEMENT_TIMEOUT,
                        "Query execution was interrupted, maximum statement execution time exceeded"));
            }
        };
        return ForkJoinPool.commonPool().schedule(stop, limit.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Rolls back, releases all locks, and starts again from these settings. */
    public void reset(ConnectionSettings fresh) {
        rollback();
        endStatement();
        releaseNamedLocks();
        settings = fresh;
        options = TransactionOptions.DEFAULT;
        lastInsertId = 0;
    }

    /**
     * Lends a connection with the session's settings to any shard of the keyspace, for a question that is no query
     * of the client's. The transaction's own is preferred, as another could queue behind a DDL that waits for it.
     */
    public <T> T ask(String keyspace, Function<PooledConnection, T> question) {
        for (Branch branch : transaction == null ? List.<Branch>of() : transaction.branches()) {
            if (branch.tablet.shard().keyspace().equals(keyspace) && !branch.isRunning() && branch.settle()) {
                branch.connection.apply(settings);
                return question.apply(branch.connection);
            }
        }
        return askAside(keyspace, question);
    }

    /** As {@link #ask}, but never inside the transaction. */
    public <T> T askAside(String keyspace, Function<PooledConnection, T> question) {
        Branch branch = borrowAny(keyspace);
        try {
            return question.apply(branch.connection);
        } finally {
            loans.giveBack(branch);
        }
    }

    /** Ends the running statement, from any thread. A commit is never interrupted. */
    public void interrupt(SqlError reason) {
        interruption = reason;
        loans.killQueries();
    }

    @Override
    public void close() {
        reset(ConnectionSettings.DEFAULT);
        coordinator.links.remove(this);
        coordinator.traffic.noteDeparture();
    }

    @Nullable
    SqlError interruption() {
        return interruption;
    }

    /** The shards that a transaction's later statements may read. */
    List<ShardId> allShards() {
        return coordinator.tablets.servingShards();
    }

    /** A connection to any shard of the keyspace that answers. */
    Branch borrowAny(String keyspace) {
        SqlError failure = new SqlError(ErrorCode.UNKNOWN_DATABASE, "Unknown database '" + keyspace + "'");
        for (ShardId shard : allShards()) {
            if (shard.keyspace().equals(keyspace)) {
                try {
                    return borrow(shard);
                } catch (SqlError e) {
                    if (ticket.wasTurnedBack(e)) {
                        throw e;
                    }
                    failure = e;
                }
            }
        }
        throw failure;
    }

    Branch borrow(ShardId shard) {
        return borrow(shard, tabletType, settings);
    }

    Branch borrow(ShardId shard, TabletType type, ConnectionSettings wanted) {
        loans.checkEviction();
        // Outside a statement, as when one is described, nothing is changed and no hold need wait.
        if (type == TabletType.PRIMARY && inStatement) {
            ticket.enter(shard);
        }
        return loans.borrow(shard, type, wanted);
    }

    void awaitRecovery(ServedTablet tablet) {
        if (tablet.type() == TabletType.PRIMARY) {
            coordinator.recovery.settle(tablet);
        }
    }

    private void releaseNamedLocks() {
        Branch branch = lockBranch;
        if (branch != null) {
            branch.connection.reset();
            loans.giveBack(branch);
            lockBranch = null;
        }
    }

    private Transaction owning(String savepoint) {
        if (transaction == null) {
            throw Savepoints.unknown(savepoint);
        }
        return transaction;
    }
}
