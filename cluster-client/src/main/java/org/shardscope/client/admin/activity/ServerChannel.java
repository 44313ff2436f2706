package org.shardscope.client.admin.activity;

import java.util.List;
import java.util.Optional;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.WatchQuery;

/** The way to one database server. For one thread at a time, whose interrupt ends a call if it is a virtual one. */
public interface ServerChannel extends AutoCloseable {
    /** NULL is the empty string. What the server itself refuses is an {@link SqlFailure} with its code. */
    List<List<String>> read(String sql) throws ClusterException;

    /** Ends one of the server's connections. */
    void kill(long connection) throws ClusterException;

    /** Why {@link #kill} cannot work on this way. */
    default Optional<String> whyNoKill() {
        return Optional.empty();
    }

    default List<List<String>> read(WatchQuery query) throws ClusterException {
        return read(query.sql());
    }

    @Override
    default void close() {}
}
