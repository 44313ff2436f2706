package org.shardscope.engine.gateway.shard;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/**
 * Keeps the opening of snapshots apart from the last phase of cross-shard commits, so that no read sees half of one.
 *
 * <p>Many readers or many committers may be inside at once. When both wait they take turns, all that wait entering
 * together. A commit that is decided cannot fail, so it takes the passes of readers that stay too long.
 */
final class CommitGate {
    /** How long a commit waits for a statement that reads with no snapshot. */
    private static final Duration SHORT_WAIT = Duration.ofSeconds(2);
    /** Anything else is inside for one round trip, so a longer wait means that a server hangs. */
    private static final Duration LONG_WAIT = Duration.ofSeconds(30);

    private enum Purpose {
        SNAPSHOT,
        STATEMENT,
        COMMIT
    }

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition turnChanged = lock.newCondition();
    private final Set<Pass> inside = new HashSet<>();
    private final Set<Pass> waitingReaders = new HashSet<>();
    private final Set<Pass> waitingCommitters = new HashSet<>();
    private boolean committersTurn;
    private final AtomicLong commitsAdmitted = new AtomicLong();

    Pass enterToOpenSnapshot() {
        return enter(new Pass(Purpose.SNAPSHOT), waitingReaders, waitingCommitters);
    }

    Pass enterForStatement() {
        return enter(new Pass(Purpose.STATEMENT), waitingReaders, waitingCommitters);
    }

    Pass enterToCommit() {
        return enter(new Pass(Purpose.COMMIT), waitingCommitters, waitingReaders);
    }

    private Pass enter(Pass pass, Set<Pass> own, Set<Pass> others) {
        lock.lock();
        try {
            own.add(pass);
            if (inside.isEmpty() || (committersTurn == pass.commits && others.isEmpty())) {
                admit(pass.commits);
            }
            long start = System.nanoTime();
            boolean interrupted = false;
            while (own.contains(pass)) {
                long waited = System.nanoTime() - start;
                if (!pass.commits && waited > LONG_WAIT.toNanos()) {
                    own.remove(pass);
                    throw new SqlError(
                            ErrorCode.LOCK_WAIT_TIMEOUT, "Timed out waiting for a commit across shards to finish");
                }
                if (pass.commits && inside.stream().allMatch(other -> mayOvertake(other, waited))) {
                    inside.clear();
                    admit(true);
                    break;
                }
                try {
                    turnChanged.awaitNanos(SHORT_WAIT.toNanos());
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
            return pass;
        } finally {
            lock.unlock();
        }
    }

    private static boolean mayOvertake(Pass other, long waitedNanos) {
        return !other.commits && waitedNanos >= (other.purpose == Purpose.STATEMENT ? SHORT_WAIT : LONG_WAIT).toNanos();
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
        private final Purpose purpose;
        private final boolean commits;
        private long commitsBefore;

        private Pass(Purpose purpose) {
            this.purpose = purpose;
            this.commits = purpose == Purpose.COMMIT;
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
