/** What tables a database has and what they are made of, read through SQL. */
@NullMarked
package org.shardscope.client.schema;

import org.jspecify.annotations.NullMarked;
