/** Finds the keyspace id and the shard of a value. */
@NullMarked
package org.shardscope.app.workbench.plan.locate;

import org.jspecify.annotations.NullMarked;
