/** Saved connections. They hold no secret. */
@NullMarked
package org.shardscope.app.connections.profile;

import org.jspecify.annotations.NullMarked;
