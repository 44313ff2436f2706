/** Reads the files that users bring, as streams: scripts, schema files and dumps. It needs no server. */
@NullMarked
package org.shardscope.engine.control.dump;

import org.jspecify.annotations.NullMarked;
