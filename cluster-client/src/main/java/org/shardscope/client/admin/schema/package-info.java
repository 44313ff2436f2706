/** VSchemas, table definitions, schema changes and drift. */
@NullMarked
package org.shardscope.client.admin.schema;

import org.jspecify.annotations.NullMarked;
