package org.shardscope.app.workbench.schema;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.rows.Format;
import org.shardscope.app.workbench.schema.TableDetails.Vindex;
import org.shardscope.app.workbench.session.GuardedSession;
import org.shardscope.client.ClusterException;
import org.shardscope.client.schema.SchemaInspector;
import org.shardscope.client.schema.SchemaInspector.Listed;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.sql.ServerZone;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.sql.TextRows;
import org.shardscope.engine.sql.CreateTable;

/** Reads each part of the schema when it is first asked for, on a session of its own. Thread-safe; calls block. */
public final class SchemaCatalog implements SchemaSource, Format.GeneratedColumns {
    private static final Set<String> SYSTEM = Set.of("information_schema", "mysql", "performance_schema", "sys");

    private interface Read<T> {
        T get() throws SqlFailure;
    }

    private final GuardedSession session;
    private final boolean sharded;
    private final ClusterConnection connection;
    private volatile Cache cache = new Cache();

    private static final class Cache {
        final Map<String, Map<String, TableSizes.Size>> sizes = new ConcurrentHashMap<>();
        final Map<String, Boolean> zoneFixed = new ConcurrentHashMap<>();
        final Map<String, List<String>> keyspaces = new ConcurrentHashMap<>();
        final Map<String, List<Listed>> tables = new ConcurrentHashMap<>();
        final Map<List<String>, TableDetails> details = new ConcurrentHashMap<>();
        final Map<List<String>, Optional<CreateTable>> definitions = new ConcurrentHashMap<>();
        final Map<String, List<SchemaInspector.Reference>> references = new ConcurrentHashMap<>();
    }

    public SchemaCatalog(ClusterConnection connection) {
        this.connection = connection;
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

    /** Does not block. */
    public void forget(String keyspace, String table) {
        cache.details.remove(List.of(keyspace, table));
        cache.definitions.remove(List.of(keyspace, table));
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

    /** Empty for a view. */
    public Optional<CreateTable> created(String keyspace, String table) throws SqlFailure {
        return cached(
                cache.definitions,
                List.of(keyspace, table),
                () -> CreateTable.shown(definition(keyspace, table), session.dialect()));
    }

    public List<SchemaInspector.Reference> references(String keyspace) throws SqlFailure {
        return cached(cache.references, keyspace, () -> new SchemaInspector(session, keyspace).references());
    }

    boolean isZoneFixed() throws SqlFailure {
        return cached(cache.zoneFixed, "", () -> ServerZone.isFixed(session));
    }

    /** On sessions of their own, so that names need not wait for them. */
    Map<String, TableSizes.Size> sizes(String keyspace) throws ClusterException {
        Map<String, Map<String, TableSizes.Size>> known = cache.sizes;
        synchronized (known) {
            Map<String, TableSizes.Size> sizes = known.get(keyspace);
            if (sizes == null) {
                sizes = TableSizes.of(connection, keyspace);
                known.put(keyspace, sizes);
            }
            return sizes;
        }
    }

    /** Under a shard target, Vitess names the shard's own database. */
    String keyspaceOf(String database) throws SqlFailure {
        return sharded && !keyspaces().contains(database) ? database.replaceFirst("^vt_", "") : database;
    }

    synchronized List<List<String>> read(String sql) throws SqlFailure {
        return retried(() -> TextRows.read(session, sql));
    }

    /** The server's CREATE statement for a table or view. */
    synchronized String definition(String keyspace, String table) throws SqlFailure {
        return retried(() -> new SchemaInspector(session, keyspace).definition(table));
    }

    @Override
    public synchronized Set<String> of(String database, String table) throws IOException {
        try {
            String keyspace = keyspaceOf(database);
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

    public static String qualified(String keyspace, String table) {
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
