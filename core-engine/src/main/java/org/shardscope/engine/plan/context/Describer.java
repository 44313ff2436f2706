package org.shardscope.engine.plan.context;

import java.util.List;
import org.shardscope.engine.value.ColumnDefinition;

/** What the planner may ask a server. It is the planner's only way to one. */
public interface Describer {
    /**
     * The columns that a statement would return, without running it.
     *
     * @throws SqlError the server's own, if the statement is wrong
     */
    List<ColumnDefinition> describe(String keyspace, String sql);

    /** About how many rows one shard would examine for a query. */
    long estimateRows(String keyspace, String sql);
}
