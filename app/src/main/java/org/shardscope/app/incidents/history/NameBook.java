package org.shardscope.app.incidents.history;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.shardscope.app.incidents.statement.WatchedStatement;
import org.shardscope.app.monitor.history.Database;
import org.shardscope.app.monitor.history.History;
import org.shardscope.app.monitor.series.Subject;

/** The small numbers that stand for servers, statements and other labels in the file. For one thread. */
final class NameBook {
    static final String OTHERS = "(others)";

    private static final int MOST_STATEMENTS = 50_000;
    private static final int MOST_LABELS = 5000;
    /** A name that is in use is marked so this often, and dropped once no bucket can have it. */
    private static final long MARKING_MILLIS = Duration.ofHours(6).toMillis();

    private static final String STATEMENT = "SELECT id, key, database, text, as_written, tag FROM statement";

    private record Entry(int id, boolean asWritten, String tag) {}

    private final Database database;
    private final Map<Subject, Integer> servers = new HashMap<>();
    private final Map<String, Integer> labels = new HashMap<>();
    private final Map<Long, Entry> statements = new HashMap<>();
    private long markedAt;
    private long statementCount;

    NameBook(Database database) {
        this.database = database;
    }

    /** Call before giving out ids, with the present time. */
    void advance(long now) throws SQLException, IOException {
        if (Math.abs(now - markedAt) > MARKING_MILLIS) {
            forget();
            markedAt = now;
            for (String table : List.of("server", "label", "statement")) {
                database.run(
                        "DELETE FROM " + table + " WHERE seen < ?", now - History.KEPT.toMillis() - 3 * MARKING_MILLIS);
            }
            statementCount = database.number("SELECT count(*) FROM statement");
        }
    }

    /** Call when a transaction has been rolled back, and the ids that it gave out with it. */
    void forget() {
        servers.clear();
        labels.clear();
        statements.clear();
        markedAt = 0;
    }

    int id(Subject server) throws SQLException, IOException {
        Integer id = servers.get(server);
        if (id == null) {
            id = (int) database.number(
                    "INSERT INTO server (keyspace, shard, name, seen) VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET seen = max(seen, excluded.seen) RETURNING id",
                    server.keyspace(),
                    server.shard(),
                    server.tablet(),
                    markedAt);
            servers.put(server, id);
        }
        return id;
    }

    int id(String label) throws SQLException, IOException {
        Integer id = labels.get(label);
        if (id == null) {
            if (!label.equals(OTHERS)
                    && database.number("SELECT count(*) FROM label WHERE name <> ?", label) >= MOST_LABELS) {
                return id(OTHERS);
            }
            id = (int) database.number(
                    "INSERT INTO label (name, seen) VALUES (?, ?) ON CONFLICT DO UPDATE SET seen = max(seen, excluded.seen) RETURNING id",
                    label,
                    markedAt);
            labels.put(label, id);
        }
        return id;
    }

    /** A client's own text replaces one rebuilt from a digest, and a tag replaces none. */
    int id(WatchedStatement statement) throws SQLException, IOException {
        Entry entry = statements.get(statement.key());
        if (entry != null
                && (entry.asWritten() || !statement.asWritten())
                && (!entry.tag().isEmpty() || statement.tag().isEmpty())) {
            return entry.id();
        }
        if (entry == null && database.number("SELECT count(*) FROM statement WHERE key = ?", statement.key()) == 0) {
            if (statementCount >= MOST_STATEMENTS && !statement.equals(WatchedStatement.OTHERS)) {
                return id(WatchedStatement.OTHERS);
            }
            statementCount++;
        }
        int id = (int) database.number(
                """
                INSERT INTO statement (key, seen, database, as_written, tag, text) VALUES (?, ?, ?, ?, ?, ?)
                ON CONFLICT DO UPDATE SET seen = max(seen, excluded.seen), tag = iif(excluded.tag = '', tag, excluded.tag),
                  text = iif(excluded.as_written > as_written, excluded.text, text), as_written = max(as_written, excluded.as_written)
                RETURNING id""",
                statement.key(),
                markedAt,
                statement.database(),
                statement.asWritten(),
                statement.tag(),
                statement.text());
        statements.put(
                statement.key(),
                new Entry(
                        id,
                        statement.asWritten() || (entry != null && entry.asWritten()),
                        statement.tag().isEmpty() && entry != null ? entry.tag() : statement.tag()));
        return id;
    }

    Map<Integer, Subject> servers() throws SQLException, IOException {
        return map(
                "SELECT id, keyspace, shard, name FROM server",
                row -> new Subject(row.getString(2), row.getString(3), row.getString(4)));
    }

    Map<Integer, String> labels() throws SQLException, IOException {
        return map("SELECT id, name FROM label", row -> row.getString(2));
    }

    Map<Integer, WatchedStatement> statements(Collection<Integer> ids) throws SQLException, IOException {
        return map(
                STATEMENT + " WHERE id IN (SELECT value FROM json_each(?))",
                row -> new WatchedStatement(
                        row.getLong(2), row.getString(3), row.getString(4), row.getBoolean(5), row.getString(6)),
                List.copyOf(ids).toString());
    }

    BitSet statementsOf(String keyspace) throws SQLException, IOException {
        BitSet ids = new BitSet();
        database.list("SELECT id FROM statement WHERE database = ?", row -> row.getInt(1), keyspace)
                .forEach(ids::set);
        return ids;
    }

    private <T> Map<Integer, T> map(String sql, Database.Row<T> reader, Object... arguments)
            throws SQLException, IOException {
        return database.list(sql, row -> Map.entry(row.getInt(1), reader.read(row)), arguments).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
