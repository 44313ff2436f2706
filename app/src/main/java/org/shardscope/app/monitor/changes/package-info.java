/** Finds the events that are not in any sample: changes to definitions, traffic and jobs, and audited kills. */
@NullMarked
package org.shardscope.app.monitor.changes;

import org.jspecify.annotations.NullMarked;
