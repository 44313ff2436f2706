/** Routing rules and denied tables, which together decide which keyspace answers for a table. */
@NullMarked
package org.shardscope.client.admin.routing;

import org.jspecify.annotations.NullMarked;
