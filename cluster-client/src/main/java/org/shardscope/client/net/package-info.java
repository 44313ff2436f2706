/** How bytes get to a cluster: TLS, an SSH tunnel, and rewritten addresses. */
@NullMarked
package org.shardscope.client.net;

import org.jspecify.annotations.NullMarked;
