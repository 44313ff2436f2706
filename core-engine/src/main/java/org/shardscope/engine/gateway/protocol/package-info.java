/** The MySQL listener: logging in, commands, and results in the client's format. */
@NullMarked
package org.shardscope.engine.gateway.protocol;

import org.jspecify.annotations.NullMarked;
