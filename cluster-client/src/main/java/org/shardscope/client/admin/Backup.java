package org.shardscope.client.admin;

import java.time.Instant;
import java.util.Optional;

/**
 * A backup of one shard.
 *
 * @param tablet the alias of the tablet that it was taken from; may be empty
 */
public record Backup(
        String keyspace, String shard, String name, Optional<Instant> taken, String tablet, Condition condition) {
    public enum Condition {
        SOUND,
        /** As all on Vitess, which lists crashed, running and incremental backups like any other. */
        UNCHECKED,
        INCOMPLETE,
        INVALID
    }

    public boolean mayBeRestorable() {
        return condition == Condition.SOUND || condition == Condition.UNCHECKED;
    }
}
