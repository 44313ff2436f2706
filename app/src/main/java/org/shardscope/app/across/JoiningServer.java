package org.shardscope.app.across;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.ui.Words;
import org.shardscope.client.JdbcSession;
import org.shardscope.client.sql.ResultColumn;
import org.shardscope.client.sql.ResultSink;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.sql.CellForm;
import org.shardscope.engine.tablet.server.TemporaryServer;

/** A private server, in a temporary folder, that holds the parts of a query and joins them. */
final class JoiningServer implements AutoCloseable {
    static final String UTC = "SET time_zone = '+00:00'";

    private static final int BATCH_CHARS = 1 << 20;

    private final TemporaryServer server;
    private final SqlSession session;
    private final Set<String> collations;

    private JoiningServer(TemporaryServer server) throws SqlFailure {
        this.server = server;
        session = JdbcSession.open(server.endpoint(), "");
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
        TemporaryServer server = null;
        try {
            server = TemporaryServer.start();
            return new JoiningServer(server);
        } catch (IOException | SqlFailure | RuntimeException e) {
            if (server != null) {
                server.close();
            }
            throw CrossSession.refusal("The server that joins the parts did not start. " + Words.reason(e));
        }
    }

    SqlSession session() {
        return session;
    }

    String description() {
        return server.description();
    }

    boolean isMariaDb() {
        return server.isMariaDb();
    }

    boolean has(String collation) {
        return collations.contains(collation);
    }

    /** Copies a part, and returns how many rows it has. */
    long load(PartFetch fetch, SqlSession source, long maxRows) throws SqlFailure {
        String database = SqlSession.quoteName(fetch.part().database());
        String table = database + "." + SqlSession.quoteName(fetch.part().table());
        session.execute("DROP DATABASE IF EXISTS " + database, 0);
        session.execute("CREATE DATABASE " + database, 0);
        session.execute("CREATE TABLE " + table + " (" + fetch.definition() + ")", 0);
        Loader loader = new Loader(
                "INSERT INTO " + table + " (" + String.join(", ", fetch.names()) + ") VALUES ", fetch.forms(), maxRows);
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
        private final List<CellForm> forms;
        private final long maxRows;
        private final StringBuilder batch = new StringBuilder();
        private List<ResultColumn> columns = List.of();
        private long rows;

        Loader(String head, List<CellForm> forms, long maxRows) {
            this.forms = forms;
            this.head = head;
            this.maxRows = maxRows;
        }

        @Override
        public void columns(List<ResultColumn> given) {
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
                String charset = columns.get(i).kind() == ResultColumn.Kind.BINARY ? "binary" : "utf8mb4";
                row.add(forms.get(i).literal(values[i], charset).sql());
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

    @Override
    public void close() {
        session.close();
        server.close();
    }
}
