/** Query plans, as {@code VEXPLAIN PLAN} reports them. */
@NullMarked
package org.shardscope.client.plan;

import org.jspecify.annotations.NullMarked;
