/** What the steps of one attempt to plan a read share: types, estimates, locks and row layouts. */
@NullMarked
package org.shardscope.engine.plan.read.attempt;

import org.jspecify.annotations.NullMarked;
