/** Writes of many rows, in short transactions between which the throttler is asked: here an UPDATE or DELETE in chunks. */
@NullMarked
package org.shardscope.app.bulk;

import org.jspecify.annotations.NullMarked;
