/** The tablet throttler of every Vitess generation, in one shape. */
@NullMarked
package org.shardscope.client.throttler;

import org.jspecify.annotations.NullMarked;
