/** Starts and stops a cluster. {@link org.shardscope.engine.control.LocalCluster} is the module's front door. */
@NullMarked
package org.shardscope.engine.control;

import org.jspecify.annotations.NullMarked;
