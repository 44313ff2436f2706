package org.shardscope.client.admin;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A distributed transaction that has not been resolved.
 *
 * @param participants each as {@code keyspace/shard}
 */
public record StuckTransaction(String id, Decision decision, Optional<Instant> began, List<String> participants) {
    /** What its coordinator has recorded. */
    public enum Decision {
        UNDECIDED,
        COMMIT,
        ROLLBACK,
        UNKNOWN
    }

    /**
     * Its part on one shard.
     *
     * @param state empty if the shard holds nothing prepared for it
     */
    public record Branch(String shard, String state, String message, List<String> statements) {
        /** The shard could not prepare it again after a restart, or could not commit it. Vitess never retries that. */
        public boolean failed() {
            return state.equals("FAILED");
        }

        /** The shard holds it, with its locks, ready to commit. */
        public boolean prepared() {
            return state.equals("PREPARED");
        }
    }
}
