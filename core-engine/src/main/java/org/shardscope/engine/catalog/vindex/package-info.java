/** Vindexes, with the keyspace ids and key ranges that they lead to. */
@NullMarked
package org.shardscope.engine.catalog.vindex;

import org.jspecify.annotations.NullMarked;
