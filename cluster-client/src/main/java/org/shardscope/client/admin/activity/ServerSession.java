package org.shardscope.client.admin.activity;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A connection that runs a statement, has a transaction open or holds a lock that another wants. It holds no SQL text.
 *
 * @param connection the server's id for it. {@link #DETACHED} is a transaction with no connection, and a negative one a
 *     session of the local gateway that has none
 * @param seconds how long it has run its statement, or been idle
 * @param holds its metadata locks, and the rows that others wait for, in words
 */
public record ServerSession(
        long connection,
        String user,
        String client,
        String database,
        WaitKind state,
        long seconds,
        @Nullable OpenTransaction transaction,
        List<LockWait> waits,
        List<String> holds) {
    public static final long DETACHED = 0;

    static final String REPLICATION_USER = "system user";

    /** {@code started} is the server's own text, and only tells one transaction from another. */
    public record OpenTransaction(String id, String started, long seconds, long rowsLocked, long rowsChanged) {
        /** A transaction has a stand-in id, which the next one may have too, until it first writes. */
        public boolean continues(OpenTransaction earlier) {
            boolean hadNoId = earlier.id.equals("0") || earlier.id.length() >= 15;
            return started.equals(earlier.started) && (id.equals(earlier.id) || hadNoId);
        }
    }

    /**
     * A wait for another session.
     *
     * @param object what is waited for, in words
     * @param certain false if the server does not tell, and the blocker was inferred
     */
    public record LockWait(long blocker, String object, boolean certain) {}

    public boolean isReplication() {
        return user.equals(REPLICATION_USER);
    }

    /** The age of its transaction, or else of its state. */
    public long age() {
        return transaction == null ? seconds : transaction.seconds();
    }

    /** Whether it is the same client's connection, still in the same transaction or in none. */
    public boolean continues(ServerSession earlier) {
        return connection == earlier.connection
                && user.equals(earlier.user)
                && client.equals(earlier.client)
                && ((transaction == null || earlier.transaction == null)
                        ? (transaction == null && earlier.transaction == null)
                        : transaction.continues(earlier.transaction));
    }
}
