package org.shardscope.engine.tablet;

import java.util.function.Consumer;

/**
 * What a shard needs from its cluster.
 *
 * @param store puts the shard's state on the disk before it returns, or throws
 */
public record ShardHost(
        ServerBinary binary, ServerAccounts accounts, Oversight oversight, Consumer<ShardState> store) {}
