package org.shardscope.app.monitor.history;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.shardscope.client.support.Folders;

/** A versioned SQLite file of history, for one thread. Any process may read it, and one at a time writes. */
public final class Database implements AutoCloseable {
    /**
     * A kind of file.
     *
     * @param schema what creates a new file. Every older version has the same tables
     */
    public record Format(int version, List<String> schema) {}

    private static final int BUSY_MILLIS = 10_000;

    public interface Row<T> {
        T read(ResultSet row) throws SQLException, IOException;
    }

    public interface Work {
        void run() throws SQLException, IOException;
    }

    private final Connection connection;

    private final WriterClaim claim;

    private Database(Connection connection, Path file) {
        claim = new WriterClaim(file);
        this.connection = connection;
    }

    /** Creates the file if there is none. One that this version did not write is refused, and left as it is. */
    public static Database open(Path file, Format format) throws SQLException, IOException {
        Folders.createPrivate(requireNonNull(file.toAbsolutePath().getParent()));
        Database database = new Database(DriverManager.getConnection("jdbc:sqlite:" + file.toUri()), file);
        try {
            database.prepare(format);
            return database;
        } catch (SQLException | IOException e) {
            database.close();
            throw e;
        }
    }

    private void prepare(Format format) throws SQLException, IOException {
        run("PRAGMA busy_timeout = " + BUSY_MILLIS);
        // One statement, as another connection may be creating the file.
        long version = number(
                "SELECT iif(user_version <> 0 OR EXISTS (SELECT 1 FROM sqlite_schema), user_version, -1) FROM pragma_user_version");
        boolean empty = version == -1;
        if (version > format.version() || (version < 1 && !empty)) {
            throw new IOException(
                    version > format.version() ? "A newer Shardscope wrote it." : "It is not a Shardscope history.");
        }
        for (String pragma : List.of(
                "page_size = 16384", "journal_mode = WAL", "synchronous = NORMAL", "journal_size_limit = 4000000")) {
            run("PRAGMA " + pragma);
        }
        if (version < format.version()) {
            inTransaction(() -> {
                if (number("SELECT count(*) FROM sqlite_schema") == 0) {
                    for (String statement : format.schema()) {
                        run(statement);
                    }
                }
                run("PRAGMA user_version = " + format.version());
            });
        }
    }

    /** Whether this is the file's one writer, which it becomes if there is none. */
    public boolean claimWriting() throws IOException {
        return claim.take();
    }

    /** Several statements that see the file at one moment. */
    public void inSnapshot(Work work) throws SQLException, IOException {
        run("BEGIN");
        try {
            work.run();
        } finally {
            run("ROLLBACK");
        }
    }

    public void inTransaction(Work work) throws SQLException, IOException {
        run("BEGIN IMMEDIATE");
        try {
            work.run();
            run("COMMIT");
        } catch (SQLException | IOException | RuntimeException e) {
            try {
                run("ROLLBACK");
            } catch (SQLException alreadyRolledBack) {
                e.addSuppressed(alreadyRolledBack);
            }
            throw e;
        }
    }

    public PreparedStatement statement(String sql, Object... arguments) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < arguments.length; i++) {
            statement.setObject(i + 1, arguments[i]);
        }
        return statement;
    }

    public void run(String sql, Object... arguments) throws SQLException {
        try (PreparedStatement statement = statement(sql, arguments)) {
            statement.execute();
        }
    }

    public <T> List<T> list(String sql, Row<T> reader, Object... arguments) throws SQLException, IOException {
        try (PreparedStatement statement = statement(sql, arguments);
                ResultSet rows = statement.executeQuery()) {
            List<T> list = new ArrayList<>();
            while (rows.next()) {
                list.add(reader.read(rows));
            }
            return list;
        }
    }

    public long number(String sql, Object... arguments) throws SQLException, IOException {
        return list(sql, row -> row.getLong(1), arguments).getFirst();
    }

    @Override
    public void close() throws SQLException {
        try (claim) {
            connection.close();
        }
    }
}
