/** The throttler's controls, and the commands that ask it for a whole keyspace. */
@NullMarked
package org.shardscope.app.throttle;

import org.jspecify.annotations.NullMarked;
