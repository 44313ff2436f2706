/** Finds collations that a schema mixes, or that its sharding does not respect. No JavaFX. */
@NullMarked
package org.shardscope.app.collation.audit;

import org.jspecify.annotations.NullMarked;
