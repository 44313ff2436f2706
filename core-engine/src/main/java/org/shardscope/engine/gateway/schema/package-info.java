/** The schema as the shards have it, and changes to it. */
@NullMarked
package org.shardscope.engine.gateway.schema;

import org.jspecify.annotations.NullMarked;
