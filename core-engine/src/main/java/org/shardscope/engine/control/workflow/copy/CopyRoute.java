package org.shardscope.engine.control.workflow.copy;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.shardscope.engine.catalog.ShardId;

/**
 * What one flow copies, from where to where.
 *
 * @param owner a name that no other flow has
 * @param app the name under which it asks the throttler
 * @param followed the shards whose binary logs it reads
 * @param tables reads the tables' shapes from the servers, and gives parents first
 * @param empty readies the targets for a copy from the start
 */
public record CopyRoute(
        String owner,
        String app,
        List<ShardId> followed,
        Function<PrimaryConnections, List<TableCopy>> tables,
        Consumer<PrimaryConnections> empty) {}
