/** Decides from samples what is worth an alert. */
@NullMarked
package org.shardscope.app.monitor.alerts;

import org.jspecify.annotations.NullMarked;
