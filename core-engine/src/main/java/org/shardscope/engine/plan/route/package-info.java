/** Which shards hold the rows, and what can run on them unchanged. */
@NullMarked
package org.shardscope.engine.plan.route;

import org.jspecify.annotations.NullMarked;
