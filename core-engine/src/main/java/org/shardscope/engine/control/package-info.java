/** Topology, the gRPC service, and {@link org.shardscope.engine.control.LocalCluster}, the module's front door. */
@NullMarked
package org.shardscope.engine.control;

import org.jspecify.annotations.NullMarked;
