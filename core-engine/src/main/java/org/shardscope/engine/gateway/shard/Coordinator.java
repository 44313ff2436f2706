package org.shardscope.engine.gateway.shard;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.shardscope.client.support.Worker;
import org.shardscope.client.topology.TabletType;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.columnar.ColumnStore;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** What all sessions' transactions share: two-phase commit, its recovery, and the search for deadlocks. */
public final class Coordinator implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Coordinator.class.getName());
    private static final Duration RECOVERY_PERIOD = Duration.ofSeconds(2);
    private static final Duration DEADLOCK_PERIOD = Duration.ofMillis(150);

    /** The points between the steps of a two-phase commit. */
    public enum Step {
        BEFORE_PREPARE,
        PREPARED,
        DECIDED,
        COMMITTED
    }

    final ServedTablets tablets;
    final ServerKind server;
    final CommitGate gate = new CommitGate();
    final PrimaryTraffic traffic = new PrimaryTraffic();
    final Recovery recovery;
    final SequenceMarks sequenceMarks;
    final Set<ShardLink> links = ConcurrentHashMap.newKeySet();
    private final DecisionLog log;
    private final ColumnStore columns;
    private final String xidPrefix = Recovery.XID_PREFIX + HexFormat.of().toHexDigits(new SecureRandom().nextLong());
    private final AtomicLong transactions = new AtomicLong();
    private final List<Worker> upkeep;
    private volatile boolean closed;
    private volatile Consumer<Step> observer = _ -> {};

    /** Reads the log in {@code folder} and ends every transaction that an earlier run left prepared. */
    public Coordinator(Path folder, ServedTablets tablets, ServerKind server) throws IOException {
        this.tablets = tablets;
        this.server = server;
        columns = new ColumnStore(server, this::betweenCommits);
        sequenceMarks = new SequenceMarks(folder);
        log = new DecisionLog(folder);
        recovery = new Recovery(log, tablets);
        recovery.maintain(tablets.primaries());
        upkeep = List.of(
                Worker.delayed("recovery of commits", RECOVERY_PERIOD, () -> recovery.maintain(tablets.primaries())),
                Worker.delayed(
                        "deadlock detection", DEADLOCK_PERIOD, new DeadlockDetector(links, server)::breakCycles));
    }

    public ColumnStore columns() {
        return columns;
    }

    private void betweenCommits(Collection<ShardId> shards, Consumer<ShardId> read) {
        try (CommitGate.Pass pass = gate.enterToOpenSnapshot()) {
            for (ShardId shard : shards) {
                try {
                    recovery.settle(tablets.primary(shard));
                    read.accept(shard);
                } catch (SqlError down) {
                    LOG.log(Level.DEBUG, "shard " + shard + " has no read index", down);
                }
            }
            if (!pass.isCurrent()) {
                throw Transaction.snapshotOvertaken();
            }
        }
    }

    public ServedTablets tablets() {
        return tablets;
    }

    /** Sends later statements to these tablets. */
    public synchronized void serve(Catalog catalog, List<ServedTablet> served) {
        List<ServedTablet> before = tablets.primaries();
        served.stream()
                .filter(tablet -> tablet.type() == TabletType.PRIMARY && !before.contains(tablet))
                .forEach(recovery::doubt);
        tablets.replace(catalog, served);
        ServedTablet lockHome = tablets.primary(tablets.servingShards().getFirst());
        links.forEach(link -> link.dropNamedLocksUnlessOn(lockHome));
    }

    /** Makes statements that were planned before now, and have not reached their keyspace yet, start again. */
    public void layoutChanged() {
        traffic.layoutChanged();
    }

    public List<UnresolvedCommit> unresolved() {
        return recovery.unresolved();
    }

    /** Ends the transaction's branches now, as the log decided. It fails if one of their shards is down. */
    public void conclude(UnresolvedCommit transaction) {
        transaction.shards().forEach(shard -> recovery.sweep(tablets.primary(shard)));
    }

    /** Calls {@code listener} on the committing thread at each step, for fault drills. */
    public void observe(Consumer<Step> listener) {
        observer = listener;
    }

    /** Drops all sessions' connections as a crash would. */
    @Override
    public void close() {
        closed = true;
        recovery.stop();
        columns.close();
        upkeep.forEach(Worker::stop);
        links.forEach(link -> link.loans.cutOff());
        try {
            log.close();
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "cannot close the decision log, whose decisions are all on the disk", e);
        }
    }

    boolean isClosed() {
        return closed;
    }

    String newXid() {
        return xidPrefix + "-" + transactions.incrementAndGet();
    }

    /** Commits all the branches or, by throwing, none. Either way each is ended or lost. */
    void commit(String xid, List<Branch> branches, Diagnostics diagnostics) {
        observer.accept(Step.BEFORE_PREPARE);
        recovery.claim(xid, branches);
        try {
            decide(xid, branches);
        } catch (SqlError e) {
            onAll(branches, "XA ROLLBACK '" + xid + "'");
            recovery.release(xid, lost(branches));
            throw e;
        }
        observer.accept(Step.DECIDED);
        try (CommitGate.Pass _ = gate.enterToCommit()) {
            onAll(branches, "XA COMMIT '" + xid + "'");
            // Inside the gate, so that the next reader knows of any shard that is behind.
            recovery.release(xid, lost(branches));
        }
        observer.accept(Step.COMMITTED);
        for (ServedTablet behind : lost(branches)) {
            diagnostics.warn(
                    ErrorCode.GENERAL,
                    "The transaction is committed. Shard %s applies it when its server answers again"
                            .formatted(behind.shard()));
        }
    }

    private void decide(String xid, List<Branch> branches) {
        branches.forEach(branch -> branch.post("XA END '" + xid + "'"));
        onAll(branches, "XA PREPARE '" + xid + "'");
        branches.forEach(Branch::requireSettled);
        observer.accept(Step.PREPARED);
        try {
            log.commit(xid);
        } catch (IOException e) {
            throw new SqlError(ErrorCode.COMMIT_FAILED, "The transaction was rolled back: " + e.getMessage());
        }
    }

    /** Runs a control statement on all the branches at once. */
    static void onAll(List<Branch> branches, String sql) {
        for (Branch branch : branches) {
            branch.post(sql);
            branch.flush();
        }
        branches.forEach(Branch::settle);
    }

    private static List<ServedTablet> lost(List<Branch> branches) {
        return branches.stream()
                .filter(branch -> branch.loss() != null)
                .map(branch -> branch.tablet)
                .toList();
    }
}
