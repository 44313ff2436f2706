package org.shardscope.app.workbench.schema;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.rows.Format;
import org.shardscope.app.workbench.schema.TableDetails.Vindex;
import org.shardscope.app.workbench.session.GuardedSession;
import org.shardscope.client.schema.SchemaInspector;
import org.shardscope.client.schema.SchemaInspector.Listed;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.sql.TextRows;

/** Reads each part of the schema when it is first asked for, on a session of its own. Thread-safe; calls block. */
public final class SchemaCatalog implements SchemaSource, Format.GeneratedColumns {
    private static final Set<String> SYSTEM = Set.of("information_schema", "mysql", "performance_schema", "sys");

    private interface Read<T> {
        T get() throws SqlFailure;
    }

    private final GuardedSession session;
    private final boolean sharded;
    private volatile Cache cache = new Cache();

    private static final class Cache {
        final Map<String, List<String>> keyspaces = new ConcurrentHashMap<>();
        final Map<String, List<Listed>> tables = new ConcurrentHashMap<>();
        final Map<List<String>, TableDetails> details = new ConcurrentHashMap<>();
    }

    public SchemaCatalog(ClusterConnection connection) {
        session = GuardedSession.unattended(connection, "");
        sharded = connection.capabilities().sharded();
    }

    public static boolean isSystem(String keyspace) {
        return SYSTEM.contains(keyspace);
    }

    /** Does not block. */
    public void forget() {
        cache = new Cache();
    }

    public void close() {
        session.close();
    }

    /** The user's come before the server's own. */
    @Override
    public List<String> keyspaces() throws SqlFailure {
        return cached(
                cache.keyspaces,
                "",
                () -> SchemaInspector.databases(session).stream()
                        .sorted(Comparator.comparing(SchemaCatalog::isSystem)
                                .thenComparing(String.CASE_INSENSITIVE_ORDER))
                        .toList());
    }

    @Override
    public List<Listed> tables(String keyspace) throws SqlFailure {
        return cached(cache.tables, keyspace, () -> new SchemaInspector(session, keyspace).list());
    }

    @Override
    public TableDetails details(String keyspace, String table) throws SqlFailure {
        return cached(
                cache.details,
                List.of(keyspace, table),
                () -> new TableDetails(new SchemaInspector(session, keyspace).table(table), vindexes(keyspace, table)));
    }

    /** The server's CREATE statement for a table or view. */
    synchronized String definition(String keyspace, String table) throws SqlFailure {
        return retried(() -> new SchemaInspector(session, keyspace).definition(table));
    }

    @Override
    public synchronized Set<String> of(String database, String table) throws IOException {
        try {
            // Under a shard target, Vitess names the shard's own database.
            String keyspace = sharded && !keyspaces().contains(database) ? database.replaceFirst("^vt_", "") : database;
            return retried(() -> new SchemaInspector(session, keyspace).table(table)).columns().stream()
                    .filter(column -> column.generation().isPresent())
                    .map(TableStructure.Column::name)
                    .collect(Collectors.toSet());
        } catch (SqlFailure e) {
            if (e.code() == 0) {
                throw new IOException("The table's columns could not be read. " + Words.reason(e), e);
            }
            return Set.of(); // A derived or temporary table, or one that has been dropped.
        }
    }

    static String qualified(String keyspace, String table) {
        return SqlSession.quoteName(keyspace) + "." + SqlSession.quoteName(table);
    }

    private List<Vindex> vindexes(String keyspace, String table) throws SqlFailure {
        if (!sharded || isSystem(keyspace)) {
            return List.of();
        }
        try {
            return TextRows.read(session, "SHOW VSCHEMA VINDEXES ON " + qualified(keyspace, table)).stream()
                    .map(row -> new Vindex(row.get(1), row.get(2), row.get(0)))
                    .toList();
        } catch (SqlFailure e) {
            if (e.code() == 0) {
                throw e;
            }
            return List.of(); // The VSchema does not list it.
        }
    }

    /** A server drops an idle connection, and the session then opens another. */
    private static <V> V retried(Read<V> read) throws SqlFailure {
        try {
            return read.get();
        } catch (SqlFailure e) {
            if (!e.connectionLost()) {
                throw e;
            }
            return read.get();
        }
    }

    private <K, V> V cached(Map<K, V> known, K key, Read<V> read) throws SqlFailure {
        V value = known.get(key);
        if (value == null) {
            synchronized (this) {
                value = known.get(key);
                if (value == null) {
                    value = retried(read);
                    known.put(key, value);
                }
            }
        }
        return value;
    }
}
