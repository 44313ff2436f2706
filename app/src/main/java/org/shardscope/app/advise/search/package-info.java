/** Looks for the VSchemas under which a workload reaches the fewest shards. */
@NullMarked
package org.shardscope.app.advise.search;

import org.jspecify.annotations.NullMarked;
