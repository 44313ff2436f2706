/** How a running plan reaches the shards. */
@NullMarked
package org.shardscope.engine.exec.shard;

import org.jspecify.annotations.NullMarked;
