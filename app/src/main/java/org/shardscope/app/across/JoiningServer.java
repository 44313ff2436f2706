package org.shardscope.app.across;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.ui.Words;
import org.shardscope.client.Endpoint;
import org.shardscope.client.JdbcSession;
import org.shardscope.client.sql.Column;
import org.shardscope.client.sql.ResultSink;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.support.Folders;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.tablet.server.MysqlServer;
import org.shardscope.engine.tablet.server.ServerBinary;

/** A private server, in a temporary folder, that holds the parts of a query and joins them. */
final class JoiningServer implements AutoCloseable {
    static final String UTC = "SET time_zone = '+00:00'";

    private static final System.Logger LOG = System.getLogger(JoiningServer.class.getName());
    private static final int BATCH_CHARS = 1 << 20;

    private final Path folder;
    private final MysqlServer server;
    private final SqlSession session;
    private final Set<String> collations;

    private JoiningServer(Path folder, MysqlServer server) throws SqlFailure {
        this.folder = folder;
        this.server = server;
        session = JdbcSession.open(
                new Endpoint(
                        "127.0.0.1",
                        server.port(),
                        server.root().user(),
                        server.root().password()),
                "");
        collations = Set.copyOf(session.query("SHOW COLLATION").column(0));
        session.execute(UTC, 0);
        // Strict, so that a value which does not fit its copy is an error.
        session.execute("SET sql_mode = 'STRICT_ALL_TABLES,ALLOW_INVALID_DATES', join_buffer_size = 67108864", 0);
        if (isMariaDb()) {
            session.execute(
                    "SET join_cache_level = 4, join_buffer_space_limit = 268435456",
                    0); // Hash joins, as the copies have no index.
        }
    }

    static JoiningServer start() throws SqlFailure {
        Path folder = null;
        MysqlServer server = null;
        try {
            folder = Files.createTempDirectory("shardscope-join");
            server = MysqlServer.standalone(ServerBinary.find(), folder);
            return new JoiningServer(folder, server);
        } catch (IOException | SqlFailure | RuntimeException e) {
            remove(server, folder);
            throw CrossSession.refusal("The server that joins the parts did not start. " + Words.reason(e));
        }
    }

    SqlSession session() {
        return session;
    }

    String description() {
        return (isMariaDb() ? "MariaDB " : "MySQL ") + server.binary().series();
    }

    boolean isMariaDb() {
        return server.binary().kind() == ServerKind.MARIADB;
    }

    boolean has(String collation) {
        return collations.contains(collation);
    }

    /** Copies a part, and returns how many rows it has. */
    long load(Fetch fetch, SqlSession source, long maxRows) throws SqlFailure {
        String database = SqlSession.quoteName(fetch.part().database());
        String table = database + "." + SqlSession.quoteName(fetch.part().table());
        session.execute("DROP DATABASE IF EXISTS " + database, 0);
        session.execute("CREATE DATABASE " + database, 0);
        session.execute("CREATE TABLE " + table + " (" + fetch.definition() + ")", 0);
        Loader loader =
                new Loader("INSERT INTO " + table + " (" + String.join(", ", fetch.names()) + ") VALUES ", maxRows);
        try {
            source.run(fetch.select(), loader);
            loader.flush();
        } catch (LoadFailed e) {
            throw CrossSession.refusal(Words.reason(e));
        }
        return loader.rows;
    }

    private static final class LoadFailed extends RuntimeException {
        private static final long serialVersionUID = 1;

        LoadFailed(String reason) {
            super(reason);
        }
    }

    private final class Loader implements ResultSink {
        private final String head;
        private final long maxRows;
        private final StringBuilder batch = new StringBuilder();
        private List<Column> columns = List.of();
        private long rows;

        Loader(String head, long maxRows) {
            this.head = head;
            this.maxRows = maxRows;
        }

        @Override
        public void columns(List<Column> given) {
            columns = given;
        }

        @Override
        public void row(byte[] @Nullable [] values) {
            if (++rows > maxRows) {
                throw new LoadFailed("The parts have more than " + Words.count(CrossSession.MAX_ROWS, "row")
                        + ". Add conditions on this table.");
            }
            StringJoiner row = new StringJoiner(",", batch.isEmpty() ? head + "(" : ",(", ")");
            for (int i = 0; i < values.length; i++) {
                row.add(values[i] == null ? "NULL" : literal(columns.get(i), values[i]));
            }
            if (batch.append(row).length() >= BATCH_CHARS) {
                flush();
            }
        }

        void flush() {
            try {
                if (!batch.isEmpty()) {
                    session.execute(batch.toString(), 0);
                }
                batch.setLength(0);
            } catch (SqlFailure e) {
                throw new LoadFailed("Its rows could not be copied exactly. " + Words.reason(e));
            }
        }
    }

    private static String literal(Column column, byte[] value) {
        return column.kind() == Column.Kind.NUMBER
                ? column.text(value)
                : Expression.Literal.encoded(column.kind() == Column.Kind.BINARY ? "binary" : "utf8mb4", value)
                        .sql();
    }

    @Override
    public void close() {
        session.close();
        remove(server, folder);
    }

    private static void remove(@Nullable MysqlServer server, @Nullable Path folder) {
        try {
            if (server != null) {
                server.kill();
                server.close();
            }
            if (folder != null) {
                Folders.delete(folder);
            }
        } catch (IOException e) {
            LOG.log(Level.WARNING, "The joining server's folder was left behind", e);
        }
    }
}
