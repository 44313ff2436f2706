/** Shards and keyspace ids, drawn to scale. */
@NullMarked
package org.shardscope.app.ui.keyrange;

import org.jspecify.annotations.NullMarked;
