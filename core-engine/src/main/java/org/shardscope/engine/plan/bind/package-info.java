/** Resolves the names in a query. */
@NullMarked
package org.shardscope.engine.plan.bind;

import org.jspecify.annotations.NullMarked;
