/** What a statement filters and joins on, for VEXPLAIN KEYS and for all that advises on sharding keys. */
@NullMarked
package org.shardscope.engine.plan.usage;

import org.jspecify.annotations.NullMarked;
