package org.shardscope.app.collation.server;

import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;

/** The way to one server or gateway. */
@FunctionalInterface
public interface SessionSource {
    /** Opens a session, which the caller closes, in the given database or keyspace unless that is empty. */
    SqlSession open(String database) throws SqlFailure;
}
