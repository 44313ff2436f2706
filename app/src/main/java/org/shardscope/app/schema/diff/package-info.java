/** Compares two schemas by what their definitions mean, and writes the DDL that makes one like the other. It needs no server for that. */
@NullMarked
package org.shardscope.app.schema.diff;

import org.jspecify.annotations.NullMarked;
