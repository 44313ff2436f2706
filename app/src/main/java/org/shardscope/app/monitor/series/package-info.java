/** What the Monitor records: figures of subjects over time, and why there are none. No JavaFX. */
@NullMarked
package org.shardscope.app.monitor.series;

import org.jspecify.annotations.NullMarked;
