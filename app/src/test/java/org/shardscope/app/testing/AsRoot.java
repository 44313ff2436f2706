package org.shardscope.app.testing;

import org.shardscope.client.Endpoint;
import org.shardscope.client.JdbcSession;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.tablet.server.MysqlServer;

/** Sets up a test's own server. */
public final class AsRoot {
    private AsRoot() {}

    public static void run(MysqlServer server, String... statements) throws SqlFailure {
        try (SqlSession session = JdbcSession.open(
                new Endpoint(
                        "127.0.0.1",
                        server.port(),
                        server.root().user(),
                        server.root().password()),
                "")) {
            for (String sql : statements) {
                session.execute(sql, 0);
            }
        }
    }
}
