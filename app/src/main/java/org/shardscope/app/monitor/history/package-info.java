/** A connection's last 7 days of samples, in memory and in SQLite. No JavaFX. */
@NullMarked
package org.shardscope.app.monitor.history;

import org.jspecify.annotations.NullMarked;
