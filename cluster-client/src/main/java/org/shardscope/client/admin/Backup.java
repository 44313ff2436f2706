package org.shardscope.client.admin;

import java.time.Instant;
import java.util.Optional;

/**
 * A backup of one shard.
 *
 * @param tablet the alias of the tablet that it was taken from; may be empty
 * @param flaw what vtctld knows to be wrong with it. Vitess does not check, so its absence proves nothing
 */
public record Backup(
        String keyspace, String shard, String name, Optional<Instant> taken, String tablet, Optional<String> flaw) {}
