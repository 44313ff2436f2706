/** What converting tables to another collation would do to their rows. No JavaFX. */
@NullMarked
package org.shardscope.app.collation.migration;

import org.jspecify.annotations.NullMarked;
