/** Polls tablets and turns their counters into samples. What was not measured stays unknown. No JavaFX. */
@NullMarked
package org.shardscope.app.monitor.sampling;

import org.jspecify.annotations.NullMarked;
