/** A typed client for a Vitess-compatible cluster. {@link org.shardscope.client.ClusterClient} is the way in. */
@NullMarked
package org.shardscope.client;

import org.jspecify.annotations.NullMarked;
