/** Keyspaces, their VSchemas and routing rules, and the tables that these place. */
@NullMarked
package org.shardscope.engine.catalog;

import org.jspecify.annotations.NullMarked;
