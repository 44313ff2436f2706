/** Chooses sharding keys for a schema and its workload. */
@NullMarked
package org.shardscope.app.advise;

import org.jspecify.annotations.NullMarked;
