/** The health and GTID positions of a shard's tablets, and the calls that change who replicates from whom. */
@NullMarked
package org.shardscope.client.admin.replication;

import org.jspecify.annotations.NullMarked;
