/** The Sort lab. */
@NullMarked
package org.shardscope.app.collation.sort;

import org.jspecify.annotations.NullMarked;
