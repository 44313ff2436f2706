/** The Schema screen: schema changes, and drift between shards. */
@NullMarked
package org.shardscope.app.schema;

import org.jspecify.annotations.NullMarked;
