/** The Queries screen: what a cluster spends its time on, and what it is running now. */
@NullMarked
package org.shardscope.app.queries;

import org.jspecify.annotations.NullMarked;
