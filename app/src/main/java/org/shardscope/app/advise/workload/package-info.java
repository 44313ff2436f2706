/** Reads logs, scripts and digests into kinds of statement with their counts. */
@NullMarked
package org.shardscope.app.advise.workload;

import org.jspecify.annotations.NullMarked;
