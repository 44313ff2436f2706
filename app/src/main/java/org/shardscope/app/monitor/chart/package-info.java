/** Samples drawn over time on a canvas. */
@NullMarked
package org.shardscope.app.monitor.chart;

import org.jspecify.annotations.NullMarked;
