/** A tablet's pool of connections, and the statistics of the queries that pass through it. */
@NullMarked
package org.shardscope.engine.tablet.query;

import org.jspecify.annotations.NullMarked;
