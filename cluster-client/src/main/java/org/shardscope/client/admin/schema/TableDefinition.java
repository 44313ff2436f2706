package org.shardscope.client.admin.schema;

import java.util.List;

/**
 * A table or view on one shard.
 *
 * @param definition its CREATE statement
 * @param estimatedRows from the server's statistics
 */
public record TableDefinition(
        String name, String definition, List<String> columns, boolean view, long estimatedRows, long dataBytes) {}
