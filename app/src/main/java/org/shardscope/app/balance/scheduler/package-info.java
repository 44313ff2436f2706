/** Finds the shard that should be split, and where. It is a client of the cluster, so no query ever waits for it. */
@NullMarked
package org.shardscope.app.balance.scheduler;

import org.jspecify.annotations.NullMarked;
