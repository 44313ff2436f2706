/** Finding, starting, watching and stopping one server process. */
@NullMarked
package org.shardscope.engine.tablet.server;

import org.jspecify.annotations.NullMarked;
