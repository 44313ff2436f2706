/** A client's session, and the statements that the gateway answers without the planner. */
@NullMarked
package org.shardscope.engine.gateway.session;

import org.jspecify.annotations.NullMarked;
