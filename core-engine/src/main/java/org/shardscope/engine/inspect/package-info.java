/** Reads the definitions of a server's tables and views. */
@NullMarked
package org.shardscope.engine.inspect;

import org.jspecify.annotations.NullMarked;
