/** Fills the time that the Monitor did not record, from the tablets' metrics in Prometheus. No JavaFX. */
@NullMarked
package org.shardscope.app.monitor.prometheus;

import org.jspecify.annotations.NullMarked;
