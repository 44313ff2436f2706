/** The gateway, through which clients reach a cluster as if it were one server. */
@NullMarked
package org.shardscope.engine.gateway;

import org.jspecify.annotations.NullMarked;
