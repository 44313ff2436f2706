/** The stored tables and the code that reads text through them. Shared with the generator; not part of the API. */
@NullMarked
package org.shardscope.collations.table;

import org.jspecify.annotations.NullMarked;
