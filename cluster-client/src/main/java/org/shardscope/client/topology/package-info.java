/** Keyspaces, shards and tablets, as vtctld reports them over gRPC. */
@NullMarked
package org.shardscope.client.topology;

import org.jspecify.annotations.NullMarked;
