/** What every administration call needs of vtctld's messages. */
@NullMarked
package org.shardscope.client.admin.wire;

import org.jspecify.annotations.NullMarked;
