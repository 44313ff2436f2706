package org.shardscope.engine.tablet.replicaset;

import java.util.function.Consumer;
import org.shardscope.engine.tablet.OperatorControls;
import org.shardscope.engine.tablet.server.ServerAccounts;
import org.shardscope.engine.tablet.server.ServerBinary;

/**
 * What a shard needs from its cluster.
 *
 * @param store puts the shard's state on the disk before it returns, or throws
 */
public record ShardHost(
        ServerBinary binary, ServerAccounts accounts, OperatorControls oversight, Consumer<ShardState> store) {}
