/** What each shard's own server says of a route's SQL. */
@NullMarked
package org.shardscope.app.workbench.plan.shard;

import org.jspecify.annotations.NullMarked;
