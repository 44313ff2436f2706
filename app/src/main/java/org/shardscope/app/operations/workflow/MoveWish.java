package org.shardscope.app.operations.workflow;

import java.util.List;

/**
 * A table move as the user asks for it.
 *
 * @param shardBy the column that shards each table which has it; empty for each table's own key
 * @param sequenceHome the unsharded keyspace where new sequences go; empty if there is none
 */
record MoveWish(String name, String source, String target, List<String> tables, String shardBy, String sequenceHome) {}
