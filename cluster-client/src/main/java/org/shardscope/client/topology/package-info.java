/** Keyspaces, shards and tablets, as vtctld or vtgate reports them. */
@NullMarked
package org.shardscope.client.topology;

import org.jspecify.annotations.NullMarked;
