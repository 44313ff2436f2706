/** MySQL protocol packets. */
@NullMarked
package org.shardscope.engine.wire;

import org.jspecify.annotations.NullMarked;
