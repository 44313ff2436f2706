/** The cluster's state as Vitess's messages. */
@NullMarked
package org.shardscope.engine.control.message;

import org.jspecify.annotations.NullMarked;
