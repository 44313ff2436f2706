/** A bounded batch job that obeys the throttler, or on request ignores it. No JavaFX. */
@NullMarked
package org.shardscope.app.monitor.backfill;

import org.jspecify.annotations.NullMarked;
