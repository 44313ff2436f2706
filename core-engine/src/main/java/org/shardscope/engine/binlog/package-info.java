/** Following a server's committed row changes from a GTID position. */
@NullMarked
package org.shardscope.engine.binlog;

import org.jspecify.annotations.NullMarked;
