/** How statements reach the shards: connections, transactions, and commits that span shards. */
@NullMarked
package org.shardscope.engine.gateway.shard;

import org.jspecify.annotations.NullMarked;
