/** A shard's tablets together: roles, failover, reparents and copies of their files. */
@NullMarked
package org.shardscope.engine.tablet.replicaset;

import org.jspecify.annotations.NullMarked;
