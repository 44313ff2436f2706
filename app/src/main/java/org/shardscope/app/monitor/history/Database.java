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

/** The history's SQLite file, for one thread. */
final class Database implements AutoCloseable {
    /** Format 2 has the tables of format 1, and more kinds of event, gap and reason in them. */
    private static final int VERSION = 2;

    private static final List<String> SCHEMA = List.of(
            """
            CREATE TABLE subject (id INTEGER PRIMARY KEY AUTOINCREMENT, keyspace TEXT NOT NULL, shard TEXT NOT NULL,
              tablet TEXT NOT NULL, seen INTEGER NOT NULL, UNIQUE (keyspace, shard, tablet))""",
            "CREATE TABLE measure (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE)",
            """
            CREATE TABLE frame (tier INTEGER, ended INTEGER, began INTEGER NOT NULL, bytes INTEGER NOT NULL,
              PRIMARY KEY (tier, ended)) WITHOUT ROWID""",
            """
            CREATE TABLE readings (tier INTEGER, ended INTEGER, subject INTEGER, data BLOB NOT NULL,
              PRIMARY KEY (tier, ended, subject)) WITHOUT ROWID""",
            """
            CREATE TRIGGER frame_deleted AFTER DELETE ON frame
              BEGIN DELETE FROM readings WHERE tier = old.tier AND ended = old.ended; END""",
            """
            CREATE TABLE event (time INTEGER NOT NULL, keyspace TEXT NOT NULL, shard TEXT NOT NULL,
              tablet TEXT NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL)""",
            "CREATE TABLE setting (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
            "PRAGMA user_version = " + VERSION);

    interface Row<T> {
        T read(ResultSet row) throws SQLException, IOException;
    }

    interface Work {
        void run() throws SQLException, IOException;
    }

    private final Connection connection;

    private Database(Connection connection) {
        this.connection = connection;
    }

    /** Creates the file if there is none. One that this version did not write is refused, and left as it is. */
    static Database open(Path file) throws SQLException, IOException {
        Folders.createPrivate(requireNonNull(file.toAbsolutePath().getParent()));
        Database database = new Database(DriverManager.getConnection("jdbc:sqlite:" + file.toUri()));
        try {
            database.prepare();
            return database;
        } catch (SQLException | IOException e) {
            database.close();
            throw e;
        }
    }

    private void prepare() throws SQLException, IOException {
        long version = number("PRAGMA user_version");
        boolean empty = number("SELECT count(*) FROM sqlite_schema") == 0;
        if (version > VERSION || (version < 1 && !empty)) {
            throw new IOException(
                    version > VERSION ? "A newer Shardscope wrote it." : "It is not a Shardscope history.");
        }
        for (String pragma : List.of(
                "page_size = 16384", "journal_mode = WAL", "synchronous = NORMAL", "journal_size_limit = 4000000")) {
            run("PRAGMA " + pragma);
        }
        if (empty) {
            inTransaction(() -> {
                for (String statement : SCHEMA) {
                    run(statement);
                }
            });
        } else if (version < VERSION) {
            run("PRAGMA user_version = " + VERSION);
        }
    }

    void inTransaction(Work work) throws SQLException, IOException {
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

    PreparedStatement statement(String sql, Object... arguments) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < arguments.length; i++) {
            statement.setObject(i + 1, arguments[i]);
        }
        return statement;
    }

    void run(String sql, Object... arguments) throws SQLException {
        try (PreparedStatement statement = statement(sql, arguments)) {
            statement.execute();
        }
    }

    <T> List<T> list(String sql, Row<T> reader, Object... arguments) throws SQLException, IOException {
        try (PreparedStatement statement = statement(sql, arguments);
                ResultSet rows = statement.executeQuery()) {
            List<T> list = new ArrayList<>();
            while (rows.next()) {
                list.add(reader.read(rows));
            }
            return list;
        }
    }

    long number(String sql, Object... arguments) throws SQLException, IOException {
        return list(sql, row -> row.getLong(1), arguments).getFirst();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
