/** Reads every server's sessions each second, and its statement totals and gauges every ten. */
@NullMarked
package org.shardscope.app.incidents.sampling;

import org.jspecify.annotations.NullMarked;
