package org.shardscope.engine.gateway.shard;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.columnar.ColumnStore;
import org.shardscope.engine.exec.shard.IdSteps;
import org.shardscope.engine.exec.shard.ShardQuery;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.exec.shard.SideConnection;
import org.shardscope.engine.gateway.shard.Branch.Work;
import org.shardscope.engine.plan.context.Describer;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Locking;
import org.shardscope.engine.tablet.query.ConnectionSettings;
import org.shardscope.engine.tablet.query.PlanType;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Ok;
import org.shardscope.engine.wire.Reply;
import org.shardscope.engine.wire.RowStream;

/**
 * One statement's use of the shards, which ends with {@link #finish} or {@link #fail}.
 *
 * <p>Outside a client's transaction a lone query runs bare, and a statement that needs more gets a transaction of
 * its own.
 */
public final class StatementShards implements ShardSession {

    private final ShardLink link;
    private final @Nullable Transaction client;
    private final boolean mayWrite;
    private final Diagnostics diagnostics;
    private final ConnectionSettings clientSettings;
    private final Set<ShardId> coordinated = new HashSet<>();
    private final Map<ShardId, Branch> bare = new HashMap<>();
    private final List<Branch> withPinnedTime = new ArrayList<>();
    private final List<SideBranch> scratches = new ArrayList<>();
    private @Nullable Transaction transaction;
    private @Nullable String timestamp;
    private CommitGate.@Nullable Pass pass;
    private int atomicDepth;
    private boolean needsClock = true;
    private String sqlMode = "";
    private boolean failsOnBadInput;

    StatementShards(ShardLink link, @Nullable Transaction client, boolean mayWrite, Diagnostics diagnostics) {
        this.link = link;
        this.client = client;
        this.transaction = client;
        this.mayWrite = mayWrite;
        this.diagnostics = diagnostics;
        this.clientSettings = link.settings();
    }

    @Override
    public void coordinate(Collection<ShardId> shards) {
        coordinated.addAll(shards);
        needTransaction();
    }

    /** Spares each shard the two statements that give all of them one {@code NOW()}. */
    public void ignoreClock() {
        needsClock = false;
    }

    /** {@code abortsIfStrict} is whether a server in strict mode would fail this statement rather than warn. */
    public void follow(String sessionSqlMode, boolean abortsIfStrict) {
        sqlMode = sessionSqlMode;
        failsOnBadInput = abortsIfStrict && sqlMode.contains("STRICT_");
    }

    @Override
    public void noteDivisionByZero() {
        if (sqlMode.contains("ERROR_FOR_DIVISION_BY_ZERO")) {
            diagnostics.warn(ErrorCode.DIVISION_BY_ZERO, "Division by 0");
        }
    }

    @Override
    public void requireCleanInput() {
        if (failsOnBadInput) {
            diagnostics.raiseAsStrictMode();
        }
    }

    @Override
    public void noteGeneratedId(long id) {
        link.setLastInsertId(id);
    }

    @Override
    public IdSteps idSteps() {
        Map<String, String> variables = link.settings().variables();
        return new IdSteps(
                Integer.parseInt(variables.getOrDefault("auto_increment_increment", "1")),
                Integer.parseInt(variables.getOrDefault("auto_increment_offset", "1")));
    }

    @Override
    public void coordinateLookup(Collection<ShardId> shards) {
        if (transaction == null && !mayWrite) {
            // Cheaper than a snapshot on every shard that the lookup might name.
            pass = link.coordinator.gate.enterForStatement();
        } else {
            coordinate(shards);
        }
    }

    @Override
    public List<RowStream> read(List<ShardQuery> queries) {
        if (queries.isEmpty()) {
            return List.of();
        }
        List<ShardId> shards = queries.stream().map(ShardQuery::shard).toList();
        if (shards.size() > 1) {
            coordinate(shards);
        }
        Locking locking = queries.getFirst().locking();
        List<Branch> asked = new ArrayList<>();
        if (locking != Locking.ALL) {
            prepareSnapshot(shards, () -> asked.addAll(locking == Locking.NONE ? sendAtOnce(queries) : List.of()));
        }
        List<RowStream> streams = locking == Locking.NONE
                ? receive(asked)
                : inShardOrder(queries, query -> rowsOf(run(query, PlanType.SELECT, Work.LOCKED)));
        if (locking != Locking.ALL && pass != null && !pass.isCurrent()) {
            streams.forEach(RowStream::close);
            throw Transaction.snapshotOvertaken();
        }
        requireSameColumns(queries, streams);
        return streams;
    }

    /** A table may have been changed on one shard's own server a moment ago, and its rows would not fit the others'. */
    private static void requireSameColumns(List<ShardQuery> queries, List<RowStream> streams) {
        for (int i = 1; i < streams.size(); i++) {
            if (queries.get(i).sql().equals(queries.getFirst().sql())
                    && !names(streams.get(i)).equals(names(streams.getFirst()))) {
                streams.forEach(RowStream::close);
                throw SqlError.general("A table is not the same on all shards: %s gives the columns %s, and %s gives %s"
                        .formatted(
                                queries.getFirst().shard(),
                                names(streams.getFirst()),
                                queries.get(i).shard(),
                                names(streams.get(i))));
            }
        }
    }

    private static List<String> names(RowStream rows) {
        return rows.columns().stream().map(ColumnDefinition::name).toList();
    }

    private List<Branch> sendAtOnce(List<ShardQuery> queries) {
        List<Branch> branches =
                queries.stream().map(query -> branch(query.shard())).toList();
        for (int i = 0; i < queries.size(); i++) {
            branches.get(i).send(queries.get(i).sql(), PlanType.SELECT);
        }
        return branches;
    }

    private List<RowStream> receive(List<Branch> branches) {
        List<RowStream> streams = new ArrayList<>();
        SqlError failure = interruptionOnceSent();
        for (Branch branch : branches) {
            try {
                streams.add(rowsOf(branch.receive(diagnostics)));
            } catch (SqlError e) {
                failure = failure == null ? e : failure;
            }
        }

        if (failure != null) {
            streams.forEach(RowStream::close);
            throw failure;
        }
        return streams;
    }

    @Override
    public List<Ok> write(List<ShardQuery> queries) {
        return writeReturning(queries).stream()
                .map(reply -> switch (reply) {
                    case Ok ok -> ok;
                    case RowStream rows -> new Ok(rows.toList().size(), 0, 0, "");
                })
                .toList();
    }

    @Override
    public <T> T atomically(Supplier<T> work) {
        Transaction open = needTransaction();
        // The statement's own transaction is rolled back as a whole, which spares it a savepoint.
        int savepoint = open == client || atomicDepth > 0 ? open.savepoints.add(null) : -1;
        Runnable forgetWarnings = diagnostics.forgetting();
        atomicDepth++;
        try {
            return work.get();
        } catch (RuntimeException e) {
            open.branches().forEach(Branch::closeRows);
            forgetWarnings.run();
            if (savepoint < 0) {
                endOwnTransaction(false);
            } else if (open.loss() == null) {
                open.savepoints.rollBackTo(savepoint);
            }
            throw e;
        } finally {
            atomicDepth--;
            if (savepoint >= 0) {
                open.savepoints.release(savepoint);
            }
        }
    }

    @Override
    public <T> T independently(ShardId shard, Function<SideConnection, T> work) {
        try (SideBranch side =
                new SideBranch(link, link.borrow(shard, TabletType.PRIMARY, ConnectionSettings.DEFAULT), null)) {
            side.execute("START TRANSACTION");
            T result = work.apply(side);
            side.execute("COMMIT");
            return result;
        }
    }

    @Override
    public SideConnection scratch(String keyspace) {
        SideBranch side = new SideBranch(link, link.borrowAny(keyspace), diagnostics);
        scratches.add(side);
        side.execute("SET sql_log_bin = 0" + (clientSetsTime() ? "" : ", timestamp = " + timestamp()));
        return side;
    }

    @Override
    public @Nullable RowStream peek(ShardQuery query) {
        checkCancelled();
        Branch branch = link.borrow(query.shard());
        try {
            branch.post("SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
            branch.send(query.sql(), null);
            RowStream rows = rowsOf(branch.receive(null));
            return RowStream.of(rows.columns(), rows.toList());
        } catch (SqlError e) {
            // A query that never began has not used up the isolation level.
            branch.post("COMMIT");
            if (e.isLockRefused()) {
                return null;
            }
            throw e;
        } finally {
            link.loans.giveBack(branch);
        }
    }

    @Override
    public boolean checksForeignKeys() {
        return clientSettings.checksForeignKeys();
    }

    @Override
    public boolean hasKeysAboveInnoDb(String keyspace) {
        Dialect dialect = Dialect.ofVersion(
                link.askAside(keyspace, connection -> connection.server().serverVersion()));
        return !dialect.isMariaDb() && dialect.version() >= 90600;
    }

    @Override
    public <T> T withoutForeignKeys(Supplier<T> work) {
        return link.withoutForeignKeys(work);
    }

    @Override
    public void warn(SqlError ignored) {
        diagnostics.warn(ErrorCode.numbered(ignored.code()).orElse(ErrorCode.GENERAL), ignored.getMessage());
    }

    @Override
    public ColumnStore columns() {
        return link.coordinator.columns();
    }

    @Override
    public Describer describer() {
        return new ServerDescriber(link);
    }

    @Override
    public boolean safeUpdates() {
        return Set.of("1", "'ON'").contains(link.settings().variables().getOrDefault("sql_safe_updates", "0"));
    }

    @Override
    public <T> T quietly(Supplier<T> work) {
        boolean before = link.rehearsing;
        link.rehearsing = true;
        try {
            return diagnostics.ignoring(work);
        } finally {
            link.rehearsing = before;
        }
    }

    @Override
    public List<Reply> writeReturning(List<ShardQuery> queries) {
        if (queries.size() > 1 && atomicDepth == 0) {
            return atomically(() -> writeReturning(queries));
        }
        return inShardOrder(queries, query -> run(query, SqlKinds.ofWrite(query.sql()), Work.WROTE));
    }

    /** Sends a statement to one shard, outside the client's transaction. */
    public Reply aside(ShardQuery query, PlanType type) {
        return aside(link.borrow(query.shard()), query.sql(), type);
    }

    /** As {@link #aside(ShardQuery, PlanType)}, to any shard of the keyspace that is up. */
    public Reply onAnyShard(String keyspace, String sql, PlanType type) {
        return aside(link.borrowAny(keyspace), sql, type);
    }

    private Reply aside(Branch branch, String sql, PlanType type) {
        bare.put(branch.tablet.shard(), branch);
        branch.send(sql, type);
        interruptionOnceSent();
        return branch.receive(diagnostics);
    }

    @Override
    public void checkCancelled() {
        link.checkInterrupt();
    }

    /** Ends a statement that succeeded, and commits it unless the client's transaction is open. */
    void finish() {
        tidy();
        SqlError loss = transaction == null ? null : transaction.loss();
        if (loss != null) {
            throw loss;
        }
        endOwnTransaction(true);
    }

    /**
     * Ends a statement that failed, and returns the error for the client. A deadlock or a lost connection on one
     * shard rolls back the client's transaction on all.
     */
    SqlError fail(SqlError cause) {
        // Rows that nobody will read are not worth waiting for.
        link.loans.killQueries();
        tidy();
        SqlError eviction = link.loans.eviction();
        // A lone write may have committed just before its connection was cut.
        boolean outcomeKnown = transaction != null || !cause.is(ErrorCode.CONNECTION_LOST);
        endOwnTransaction(false);
        if (eviction != null && outcomeKnown) {
            link.rollback();
            return eviction;
        }
        SqlError interruption = link.interruption();
        SqlError error = interruption != null && cause.is(ErrorCode.INTERRUPTED) ? interruption : cause;
        SqlError loss = client == null ? null : client.loss();
        if (loss == null && !error.endsTransaction()) {
            return error;
        }
        link.rollback();
        return loss == null || loss.endsTransaction()
                ? requireNonNullElse(loss, error)
                : new SqlError(loss.code(), "40000", loss.getMessage() + ". The transaction was rolled back");
    }

    private Reply run(ShardQuery query, PlanType type, Work work) {
        Branch branch = branch(query.shard());
        if (work == Work.WROTE && transaction != null) {
            transaction.savepoints.beforeWrite(branch);
            // Were the write sent behind a BEGIN that failed, it would commit by itself.
            branch.requireSettled();
        }
        branch.did(work == Work.WROTE ? Work.LOCKED : work);
        branch.send(query.sql(), type);
        interruptionOnceSent();
        Reply reply = branch.receive(diagnostics);
        if (!(reply instanceof Ok ok && ok.affectedRows() == 0)) {
            branch.did(work);
        }
        return reply;
    }

    /** Catches a KILL that came just before a query left, and so found nothing to stop. */
    private @Nullable SqlError interruptionOnceSent() {
        SqlError interruption = link.interruption();
        if (interruption != null) {
            link.loans.killQueries();
        }
        return interruption;
    }

    /** Two statements that take locks shard by shard, in one order, cannot deadlock across shards. */
    private static <T> List<T> inShardOrder(List<ShardQuery> queries, Function<ShardQuery, T> action) {
        Map<ShardId, T> results = new HashMap<>();
        try {
            queries.stream()
                    .sorted(Comparator.comparing(query -> query.shard().toString()))
                    .forEachOrdered(query -> results.put(query.shard(), action.apply(query)));
        } catch (SqlError e) {
            for (T result : results.values()) {
                if (result instanceof RowStream rows) {
                    rows.close();
                }
            }
            throw e;
        }
        return queries.stream()
                .map(query -> requireNonNull(results.get(query.shard())))
                .toList();
    }

    private void prepareSnapshot(List<ShardId> shards, Runnable sendQueries) {
        Isolation isolation = transaction == null ? null : transaction.options.isolation();
        if (transaction != null && isolation == Isolation.REPEATABLE_READ) {
            // Only a lone read says beforehand which shards it will come to.
            transaction.share(shards, client == null && !mayWrite ? coordinated : link.allShards(), sendQueries);
            return;
        }
        if (isolation == Isolation.SERIALIZABLE) {
            shards.forEach(shard -> branch(shard).did(Work.LOCKED));
        } else if (isolation != null && pass == null && coordinated.size() > 1) {
            // Each query opens a snapshot of its own, so commits must wait until the last has begun.
            pass = link.coordinator.gate.enterForStatement();
            shards.forEach(shard -> link.awaitRecovery(branch(shard).tablet));
        }
        sendQueries.run();
    }

    private Transaction needTransaction() {
        if (transaction == null) {
            TransactionOptions options = mayWrite
                    ? link.options()
                    : new TransactionOptions(TransactionMode.MULTI, Isolation.REPEATABLE_READ, false);
            transaction = new Transaction(link, options, false);
        }
        return transaction;
    }

    private Branch branch(ShardId shard) {
        checkCancelled();
        if (transaction == null) {
            return bare.computeIfAbsent(shard, link::borrow);
        }
        Branch branch = transaction.use(shard);
        if (!branch.connection.settings().equals(link.settings())) {
            branch.requireSettled();
            branch.connection.apply(link.settings());
        }
        if (needsClock && !coordinated.isEmpty() && !clientSetsTime() && !withPinnedTime.contains(branch)) {
            branch.post("SET timestamp = " + timestamp());
            withPinnedTime.add(branch);
        }
        return branch;
    }

    private boolean clientSetsTime() {
        return link.settings().variables().containsKey("timestamp");
    }

    private String timestamp() {
        if (timestamp == null) {
            timestamp = timestampOfNow();
        }
        return timestamp;
    }

    /** A value for the variable {@code timestamp}. */
    public static String timestampOfNow() {
        return BigDecimal.valueOf(ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()), 6)
                .toPlainString();
    }

    private void tidy() {
        if (pass != null) {
            pass.close();
        }
        scratches.forEach(SideBranch::close);
        for (Branch branch : bare.values()) {
            branch.closeRows();
            link.loans.giveBack(branch);
        }
        bare.clear();
        if (transaction != null) {
            transaction.branches().forEach(Branch::closeRows);
        }
        unpinTime();
    }

    private void unpinTime() {
        withPinnedTime.forEach(branch -> branch.post("SET timestamp = DEFAULT"));
        withPinnedTime.clear();
    }

    private void endOwnTransaction(boolean commit) {
        Transaction own = transaction;
        if (own == null || own == client) {
            return;
        }
        transaction = null;
        unpinTime();
        if (commit) {
            own.commit(diagnostics);
        } else {
            own.rollback();
        }
    }

    private static RowStream rowsOf(Reply reply) {
        return reply instanceof RowStream rows ? rows : RowStream.of(List.of(), List.of());
    }
}
