package org.shardscope.engine.gateway.shard;

import org.jspecify.annotations.Nullable;
import org.shardscope.engine.tablet.query.PooledConnection;

/** Takes a part of the client's session to the server that runs a query, and brings back what the query made of it. */
public interface SessionRelay {
    /** The statement that must go before this query; null if the query needs no relay. */
    @Nullable
    String before(String query);

    /** Called once the query has ended. The session keeps the new values only if {@code adopts}. */
    void after(PooledConnection connection, boolean adopts);
}
