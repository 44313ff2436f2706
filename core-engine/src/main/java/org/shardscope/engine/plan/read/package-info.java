/** Plans a read: push down first, stream the common rest, gather last. */
@NullMarked
package org.shardscope.engine.plan.read;

import org.jspecify.annotations.NullMarked;
