/** The operators of a read plan. */
@NullMarked
package org.shardscope.engine.plan.operator;

import org.jspecify.annotations.NullMarked;
