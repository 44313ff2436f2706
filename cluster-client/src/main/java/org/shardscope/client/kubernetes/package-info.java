/** Reaches a cluster of Vitess's operator through the Kubernetes API. Nothing here is loaded until it is used. */
@NullMarked
package org.shardscope.client.kubernetes;

import org.jspecify.annotations.NullMarked;
