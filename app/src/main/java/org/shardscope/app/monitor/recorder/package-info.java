/** Joins sampling, alerts and the history, for the window and for commands. */
@NullMarked
package org.shardscope.app.monitor.recorder;

import org.jspecify.annotations.NullMarked;
