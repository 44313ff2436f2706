/** The cluster's folder, and the keyspaces, shards, tablets and learners that it holds. */
@NullMarked
package org.shardscope.engine.control.topology;

import org.jspecify.annotations.NullMarked;
