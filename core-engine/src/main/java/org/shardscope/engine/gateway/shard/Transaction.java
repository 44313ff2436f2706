package org.shardscope.engine.gateway.shard;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.gateway.shard.Branch.Work;
import org.shardscope.engine.tablet.query.PlanType;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** One transaction over the shards, begun by a client or made for a single statement. Shards join when first used. */
final class Transaction {
    /** Inside XA a snapshot can be opened only by reading a table. */
    private static final String OPEN_SNAPSHOT = "SELECT 1 FROM _vt.heartbeat LIMIT 1";

    final TransactionOptions options;
    final Savepoints savepoints = new Savepoints();
    private final ShardLink link;
    private final Coordinator coordinator;
    /** Whether the client asked for it, so that its BEGIN and end count as the client's queries. */
    private final boolean explicit;
    /** XA cannot take over a transaction that has done work, so any that might need it starts as XA. */
    private final @Nullable String xid;

    private final Map<ShardId, Branch> branches = new LinkedHashMap<>();
    private final Set<Branch> begun = new HashSet<>();
    private final Set<ShardId> used = new HashSet<>();
    private final Set<ShardId> inSnapshot = new HashSet<>();
    private CommitGate.@Nullable Pass snapshot;

    Transaction(ShardLink link, TransactionOptions options, boolean explicit) {
        this.link = link;
        this.coordinator = link.coordinator;
        this.options = options;
        this.explicit = explicit;
        this.xid = options.mode() == TransactionMode.TWOPC && !options.readOnly() ? coordinator.newXid() : null;
    }

    Collection<Branch> branches() {
        return branches.values();
    }

    /** The branch for one of the client's queries. */
    Branch use(ShardId shard) {
        if (used.contains(shard)) {
            return join(shard);
        }
        if (options.mode() == TransactionMode.SINGLE && !used.isEmpty()) {
            throw SqlError.general("transaction_mode is SINGLE, and the transaction on %s would also use %s"
                    .formatted(used.iterator().next(), shard));
        }
        long start = System.nanoTime();
        Branch branch = join(shard);
        begin(branch, false);
        used.add(shard);
        count(branch, PlanType.BEGIN, start);
        return branch;
    }

    /**
     * Makes sure that the {@code needed} shards read one moment between cross-shard commits. The first call opens
     * that snapshot, also on those of the {@code likely} shards that answer. {@code sendQueries} lets the first queries travel with it.
     */
    void share(Collection<ShardId> needed, Collection<ShardId> likely, Runnable sendQueries) {
        boolean oneServer = likely.size() == 1 && likely.containsAll(needed) && inSnapshot.isEmpty();
        if (!needed.isEmpty()
                && (inSnapshot.containsAll(needed) || oneServer || options.mode() == TransactionMode.SINGLE)) {
            sendQueries.run();
            return;
        }
        Set<ShardId> optional = new HashSet<>(snapshot == null ? likely : List.of());
        optional.removeAll(needed);
        List<Branch> joining = new ArrayList<>();
        needed.stream().filter(shard -> !inSnapshot.contains(shard)).forEach(shard -> joining.add(join(shard)));
        for (ShardId shard : optional) {
            try {
                joining.add(join(shard));
            } catch (SqlError e) {
                // The transaction may never need a shard that is down.
                if (link.ticket.wasTurnedBack(e)) {
                    throw e;
                }
            }
        }
        try (CommitGate.Pass pass = coordinator.gate.enterToOpenSnapshot()) {
            for (Branch branch : joining) {
                try {
                    link.awaitRecovery(branch.tablet);
                } catch (SqlError e) {
                    branch.lose(e);
                }
            }
            joining.forEach(branch -> begin(branch, true));
            try {
                sendQueries.run();
            } finally {
                awaitSnapshot(joining, pass);
            }
        }
        for (Branch branch : joining) {
            if (branch.loss() != null && needed.contains(branch.tablet.shard())) {
                used.add(branch.tablet.shard());
                branch.requireSettled();
            }
        }
    }

    private void awaitSnapshot(List<Branch> joining, CommitGate.Pass pass) {
        joining.forEach(Branch::flush);
        joining.forEach(Branch::settle);
        snapshot = snapshot == null ? pass : snapshot;
        for (Branch branch : joining) {
            if (!snapshot.isCurrent()) {
                branch.lose(snapshotOvertaken());
            } else if (branch.loss() == null) {
                inSnapshot.add(branch.tablet.shard());
            }
        }
    }

    static SqlError snapshotOvertaken() {
        return new SqlError(
                ErrorCode.DEADLOCK,
                "A commit across shards came between this statement's reads; try restarting transaction");
    }

    /** Why the transaction cannot go on, if a shard that it has used lost its part. */
    @Nullable
    SqlError loss() {
        for (Branch branch : branches.values()) {
            if (branch.loss() != null && used.contains(branch.tablet.shard())) {
                return branch.loss();
            }
        }
        return null;
    }

    void commit(Diagnostics diagnostics) {
        long start = System.nanoTime();
        List<Branch> writers = having(Work.WROTE);
        List<Branch> others = having(Work.LOCKED);
        try {
            link.loans.beginCommit();
            if (!writers.isEmpty() && !others.isEmpty()) {
                // The writes may rest on those locks, which a broken connection has given up.
                Coordinator.onAll(others, "DO 0");
            }
            branches.values().stream()
                    .filter(branch -> branch.work() != Work.READ)
                    .forEach(Branch::requireSettled);
        } catch (SqlError e) {
            link.loans.endCommit();
            rollback();
            throw e;
        }
        others.addAll(having(Work.READ));
        try {
            if (writers.size() == 1 && !needsDecision(writers.getFirst())) {
                commitAlone(writers.getFirst());
            } else if (!writers.isEmpty() && xid != null) {
                coordinator.commit(xid, writers, diagnostics);
            } else if (writers.size() > 1) {
                commitInTurn(writers, diagnostics);
            }
        } finally {
            end(others, true);
            release(PlanType.COMMIT, start);
            link.loans.endCommit();
        }
    }

    void rollback() {
        long start = System.nanoTime();
        end(List.copyOf(branches.values()), false);
        release(PlanType.ROLLBACK, start);
    }

    private Branch join(ShardId shard) {
        Branch branch = branches.get(shard);
        if (branch == null) {
            branch = link.borrow(shard);
            branches.put(shard, branch);
        }
        return branch;
    }

    private void begin(Branch branch, boolean withSnapshot) {
        boolean first = begun.add(branch);
        if (first && options.isolation() != link.options().isolation()) {
            branch.post("SET TRANSACTION ISOLATION LEVEL " + options.isolation().sql());
        }
        if (first && xid == null) {
            String snapshotClause = !withSnapshot
                    ? ""
                    : options.readOnly() ? ", WITH CONSISTENT SNAPSHOT" : " WITH CONSISTENT SNAPSHOT";
            branch.post("START TRANSACTION" + (options.readOnly() ? " READ ONLY" : "") + snapshotClause);
            return;
        }
        if (first) {
            branch.post("XA START '" + xid + "'");
        }
        if (withSnapshot) {
            branch.post(OPEN_SNAPSHOT);
        }
    }

    private List<Branch> having(Work work) {
        List<Branch> found = new ArrayList<>(branches.values());
        found.removeIf(branch -> branch.work() != work);
        return found;
    }

    /**
     * A crash can leave a one-phase XA commit in MariaDB's binary log but only prepared in its tables. It is then rolled
     * back, and a reader of the log would keep rows that the shard does not have.
     */
    private boolean needsDecision(Branch lone) {
        return xid != null && coordinator.server == ServerKind.MARIADB && lone.tablet.isFollowed();
    }

    private void commitAlone(Branch branch) {
        postEnd(branch, true);
        if (xid != null && coordinator.server == ServerKind.MARIADB) {
            // MariaDB acknowledges a one-phase XA commit before it is on the disk. After a crash the branch would be
            // prepared again, with no decision in the log, and be rolled back.
            branch.post("FLUSH NO_WRITE_TO_BINLOG ENGINE LOGS");
        }
        branch.requireSettled();
    }

    private void commitInTurn(List<Branch> writers, Diagnostics diagnostics) {
        try (CommitGate.Pass _ = coordinator.gate.enterToCommit()) {
            for (int done = 0; done < writers.size(); done++) {
                try {
                    commitAlone(writers.get(done));
                } catch (SqlError e) {
                    end(writers.subList(done + 1, writers.size()), false);
                    for (Branch committed : writers.subList(0, done)) {
                        diagnostics.warn(
                                ErrorCode.PARTIAL_COMMIT,
                                "The commit failed after shard %s had committed".formatted(committed.tablet.shard()));
                    }
                    throw e;
                }
            }
        }
    }

    private void end(List<Branch> ending, boolean commit) {
        for (Branch branch : ending) {
            if (begun.contains(branch)) {
                postEnd(branch, commit);
            }
            // One that only read holds nothing that the client could miss.
            if (branch.work() == Work.READ) {
                branch.leave();
            } else {
                branch.flush();
            }
        }
        ending.forEach(Branch::settle);
    }

    private void postEnd(Branch branch, boolean commit) {
        if (xid == null) {
            branch.post(commit ? "COMMIT" : "ROLLBACK");
        } else {
            branch.post("XA END '" + xid + "'");
            branch.post(commit ? "XA COMMIT '" + xid + "' ONE PHASE" : "XA ROLLBACK '" + xid + "'");
        }
    }

    private void release(PlanType outcome, long start) {
        for (Branch branch : branches.values()) {
            if (used.contains(branch.tablet.shard())) {
                count(branch, outcome, start);
            }
            link.loans.giveBack(branch);
        }
        branches.clear();
    }

    private void count(Branch branch, PlanType type, long start) {
        if (explicit) {
            branch.tablet.queries().stats().record(type, System.nanoTime() - start);
        }
    }
}
