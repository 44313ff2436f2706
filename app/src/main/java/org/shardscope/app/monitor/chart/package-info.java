/** Boards drawn over time on canvases. */
@NullMarked
package org.shardscope.app.monitor.chart;

import org.jspecify.annotations.NullMarked;
