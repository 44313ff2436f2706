/** VSchema, table schemas, key ranges and vindexes. */
@NullMarked
package org.shardscope.engine.catalog;

import org.jspecify.annotations.NullMarked;
