/** The definitions of tables and views. */
@NullMarked
package org.shardscope.engine.catalog.schema;

import org.jspecify.annotations.NullMarked;
