/** The throttler's rules, which turn a configuration and readings into an answer. Nothing here reaches a server. */
@NullMarked
package org.shardscope.engine.tablet.throttle;

import org.jspecify.annotations.NullMarked;
