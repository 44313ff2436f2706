/** The learners, which follow shards into a column store, and consistent reads of that store. */
@NullMarked
package org.shardscope.engine.columnar;

import org.jspecify.annotations.NullMarked;
