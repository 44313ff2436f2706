package org.shardscope.app.collation;

import java.nio.file.Path;
import org.shardscope.app.collation.server.SessionSource;
import org.shardscope.client.Endpoint;
import org.shardscope.client.JdbcSession;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.tablet.server.MysqlServer;
import org.shardscope.engine.tablet.server.ServerBinary;

/** A plain server with the database {@code test}: the one that SHARDSCOPE_MYSQLD names, or else the installed one. */
public final class ScratchServer implements SessionSource, AutoCloseable {
    public static final String DATABASE = "test";

    private final MysqlServer server;
    private final SqlSession session;

    public ScratchServer(Path folder) throws SqlFailure {
        String mysqld = System.getenv("SHARDSCOPE_MYSQLD");
        server =
                MysqlServer.standalone(mysqld == null ? ServerBinary.find() : ServerBinary.at(Path.of(mysqld)), folder);
        session = open("");
        reset();
    }

    public void reset() throws SqlFailure {
        run("DROP DATABASE IF EXISTS test", "CREATE DATABASE test", "USE test", "SET sql_mode = 'STRICT_ALL_TABLES'");
    }

    public ServerKind kind() {
        return server.binary().kind();
    }

    public Endpoint endpoint() {
        return new Endpoint(
                "127.0.0.1", server.port(), server.root().user(), server.root().password());
    }

    public SqlSession session() {
        return session;
    }

    public void run(String... statements) throws SqlFailure {
        for (String sql : statements) {
            session.execute(sql, 0);
        }
    }

    @Override
    public SqlSession open(String database) throws SqlFailure {
        return JdbcSession.open(endpoint(), database);
    }

    @Override
    public void close() {
        session.close();
        server.close();
    }
}
