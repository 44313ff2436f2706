/** Two strings under one collation, or under all of them. */
@NullMarked
package org.shardscope.app.collation.compare;

import org.jspecify.annotations.NullMarked;
