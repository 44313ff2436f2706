/** The layout of the column store, and the translation of queries into its SQL where that is exact. */
@NullMarked
package org.shardscope.engine.plan.column;

import org.jspecify.annotations.NullMarked;
