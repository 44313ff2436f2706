/** The Collations screen, which puts the explorer's tabs together. */
@NullMarked
package org.shardscope.app.collation;

import org.jspecify.annotations.NullMarked;
