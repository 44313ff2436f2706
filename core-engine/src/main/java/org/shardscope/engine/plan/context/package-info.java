/** What every step of planning shares: what it may know and ask, and how it describes its result. */
@NullMarked
package org.shardscope.engine.plan.context;

import org.jspecify.annotations.NullMarked;
