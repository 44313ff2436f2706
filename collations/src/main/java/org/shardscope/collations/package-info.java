/** The character sets and collations of MySQL and MariaDB. Start at {@link org.shardscope.collations.Collations}. */
@NullMarked
package org.shardscope.collations;

import org.jspecify.annotations.NullMarked;
