/** MySQL types and values: comparison and arithmetic. */
@NullMarked
package org.shardscope.engine.value;

import org.jspecify.annotations.NullMarked;
