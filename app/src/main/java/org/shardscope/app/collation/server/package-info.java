/** What the explorer asks of a server or a gateway. It only reads. No JavaFX. */
@NullMarked
package org.shardscope.app.collation.server;

import org.jspecify.annotations.NullMarked;
