/** Draws a keyspace's tables, grouped by the sharding key that keeps them together. */
@NullMarked
package org.shardscope.app.schema.diagram;

import org.jspecify.annotations.NullMarked;
