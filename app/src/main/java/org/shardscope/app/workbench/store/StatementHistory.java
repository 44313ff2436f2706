package org.shardscope.app.workbench.store;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.shardscope.app.sqltext.Secrets;
import org.shardscope.client.support.Folders;

/** The statements that were run on one connection, without their secrets, in an SQLite file. Calls block. */
public final class StatementHistory {
    private static final int VERSION = 1;
    private static final int KEPT = 20_000;
    private static final int FOUND = 500;
    private static final int MAX_CHARS = 100_000;

    /** {@code outcome} is a few words such as "3 rows" or "Error 1054": a server's message may quote a password. */
    public record Entry(Instant time, String target, String sql, String outcome, boolean failed) {}

    private final Path folder;

    public StatementHistory(Path folder) {
        this.folder = folder;
    }

    /** Leaves out very long statements, since a shortened one could be run again by mistake. */
    public synchronized void add(List<Entry> entries) throws IOException {
        try (Connection database = open();
                PreparedStatement insert = database.prepareStatement(
                        "INSERT INTO statement (time, target, sql, outcome, failed, folded) VALUES (?, ?, ?, ?, ?, ?)");
                PreparedStatement trim = database.prepareStatement(
                        "DELETE FROM statement WHERE id <= (SELECT MAX(id) FROM statement) - " + KEPT)) {
            database.setAutoCommit(false);
            for (Entry entry : entries) {
                if (entry.sql().length() <= MAX_CHARS) {
                    String sql = Secrets.hideAllThatMayBeSecret(entry.sql());
                    insert.setLong(1, entry.time().toEpochMilli());
                    insert.setString(2, entry.target());
                    insert.setString(3, sql);
                    insert.setString(4, entry.outcome());
                    insert.setBoolean(5, entry.failed());
                    insert.setString(6, (sql + " " + entry.target()).toLowerCase(Locale.ROOT));
                    insert.executeUpdate();
                }
            }
            trim.executeUpdate();
            database.commit();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** The newest entries that hold all the words, in any case. */
    public synchronized List<Entry> search(String query) throws IOException {
        List<String> words = Pattern.compile("\\s+")
                .splitAsStream(query.toLowerCase(Locale.ROOT))
                .limit(50)
                .toList();
        String sql = "SELECT time, target, sql, outcome, failed FROM statement WHERE 1"
                + " AND instr(folded, ?) > 0".repeat(words.size()) + " ORDER BY id DESC LIMIT " + FOUND;
        try (Connection database = open();
                PreparedStatement select = database.prepareStatement(sql)) {
            for (int i = 0; i < words.size(); i++) {
                select.setString(i + 1, words.get(i));
            }
            List<Entry> found = new ArrayList<>();
            try (ResultSet rows = select.executeQuery()) {
                while (rows.next()) {
                    found.add(new Entry(
                            Instant.ofEpochMilli(rows.getLong(1)),
                            rows.getString(2),
                            rows.getString(3),
                            rows.getString(4),
                            rows.getBoolean(5)));
                }
            }
            return found;
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    public synchronized void clear() throws IOException {
        try (Connection database = open();
                var statement = database.createStatement()) {
            statement.execute("DELETE FROM statement");
            statement.execute("VACUUM");
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private Connection open() throws IOException, SQLException {
        Connection database = DriverManager.getConnection("jdbc:sqlite:"
                + Folders.createPrivate(folder).resolve("history.db").toUri());
        try (var statement = database.createStatement()) {
            int version;
            try (ResultSet row = statement.executeQuery("PRAGMA user_version")) {
                version = row.getInt(1);
            }
            if (version > VERSION) {
                throw new SQLException("a newer Shardscope wrote it");
            }
            if (version == 0) {
                statement.execute(
                        "CREATE TABLE IF NOT EXISTS statement (id INTEGER PRIMARY KEY, time, target, sql, outcome, failed, folded)");
                statement.execute("PRAGMA user_version = " + VERSION);
            }
            return database;
        } catch (SQLException e) {
            database.close();
            throw e;
        }
    }

    private IOException failure(SQLException cause) {
        return new IOException("The history in " + folder + " cannot be used: " + cause.getMessage(), cause);
    }
}
