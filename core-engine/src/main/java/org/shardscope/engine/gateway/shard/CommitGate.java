package org.shardscope.engine.gateway.shard;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.shardscope.engine.value.SqlError;

/**
 * Keeps the opening of snapshots apart from the last phase of cross-shard commits, so that no read sees half of one.
 *
 * <p>Many readers or many committers may be inside at once. When both wait they take turns, all that wait entering
 * together. A commit that is decided cannot fail, so it takes the passes of readers that stay too long.
 */
final class CommitGate {
    private static final Duration COMMIT_PATIENCE = Duration.ofSeconds(2);
    private static final Duration READ_PATIENCE = Duration.ofSeconds(30);

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition turnChanged = lock.newCondition();
    private final Set<Pass> inside = new HashSet<>();
    private final Set<Pass> waitingReaders = new HashSet<>();
    private final Set<Pass> waitingCommitters = new HashSet<>();
    private boolean committersTurn;
    private final AtomicLong commitsAdmitted = new AtomicLong();

    Pass enterToRead() {
        return enter(new Pass(false), waitingReaders, waitingCommitters);
    }

    Pass enterToCommit() {
        return enter(new Pass(true), waitingCommitters, waitingReaders);
    }

    private Pass enter(Pass pass, Set<Pass> own, Set<Pass> others) {
        lock.lock();
        try {
            own.add(pass);
            if (inside.isEmpty() || (committersTurn == pass.commits && others.isEmpty())) {
                admit(pass.commits);
            }
            long patience = (pass.commits ? COMMIT_PATIENCE : READ_PATIENCE).toNanos();
            while (own.contains(pass)) {
                if (patience > 0) {
                    try {
                        patience = turnChanged.awaitNanos(patience);
                    } catch (InterruptedException e) {
                        patience = 0;
                    }
                } else if (!pass.commits) {
                    own.remove(pass);
                    throw new SqlError(1205, "HY000", "Timed out waiting for a commit across shards to finish");
                } else if (committersTurn) {
                    patience = COMMIT_PATIENCE.toNanos();
                } else {
                    inside.clear();
                    admit(true);
                }
            }
            return pass;
        } finally {
            lock.unlock();
        }
    }

    private void admit(boolean committers) {
        Set<Pass> waiting = committers ? waitingCommitters : waitingReaders;
        committersTurn = committers;
        long commits = commitsAdmitted.addAndGet(committers ? waiting.size() : 0);
        for (Pass pass : waiting) {
            pass.commitsBefore = commits;
        }
        inside.addAll(waiting);
        waiting.clear();
        turnChanged.signalAll();
    }

    final class Pass implements AutoCloseable {
        private final boolean commits;
        private long commitsBefore;

        private Pass(boolean commits) {
            this.commits = commits;
        }

        /** Whether no cross-shard commit has entered since this pass did. It may be asked after closing. */
        boolean isCurrent() {
            return commitsBefore == commitsAdmitted.get();
        }

        @Override
        public void close() {
            lock.lock();
            try {
                if (inside.remove(this) && inside.isEmpty()) {
                    admit(commits ? waitingReaders.isEmpty() : !waitingCommitters.isEmpty());
                }
            } finally {
                lock.unlock();
            }
        }
    }
}
