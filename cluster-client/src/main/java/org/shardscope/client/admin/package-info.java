/** Typed calls that administer a cluster through vtctld. {@link org.shardscope.client.admin.Admin} is the way in. */
@NullMarked
package org.shardscope.client.admin;

import org.jspecify.annotations.NullMarked;
