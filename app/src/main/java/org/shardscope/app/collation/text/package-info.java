/** Text and collation names as people type and read them. No JavaFX. */
@NullMarked
package org.shardscope.app.collation.text;

import org.jspecify.annotations.NullMarked;
