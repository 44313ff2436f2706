package org.shardscope.app.workbench.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.guard.Guard;
import org.shardscope.app.workbench.rows.Format;
import org.shardscope.app.workbench.schema.TableDetails.Field;
import org.shardscope.app.workbench.schema.TableDetails.Index;
import org.shardscope.app.workbench.schema.TableDetails.Vindex;
import org.shardscope.app.workbench.session.GuardedSession;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.sql.Expression.Literal;

/** Reads each part of the schema when it is first asked for, on a session of its own. Thread-safe; calls block. */
public final class SchemaCatalog implements SchemaSource, Format.GeneratedColumns {
    private static final Set<String> SYSTEM = Set.of("information_schema", "mysql", "performance_schema", "sys");
    private static final Pattern GENERATED = Pattern.compile("(?i)(virtual|stored) generated");

    private interface Read<T> {
        T get() throws SqlFailure;
    }

    private final GuardedSession session;
    private final boolean sharded;
    private volatile Cache cache = new Cache();

    private static final class Cache {
        final Map<String, List<String>> keyspaces = new ConcurrentHashMap<>();
        final Map<String, List<Table>> tables = new ConcurrentHashMap<>();
        final Map<List<String>, TableDetails> details = new ConcurrentHashMap<>();
    }

    public SchemaCatalog(ClusterConnection connection) {
        session = new GuardedSession(connection, new Guard(connection, _ -> false), "");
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
                () -> rows("SHOW DATABASES").stream()
                        .map(List::getFirst)
                        .sorted(Comparator.comparing(SchemaCatalog::isSystem)
                                .thenComparing(String.CASE_INSENSITIVE_ORDER))
                        .toList());
    }

    @Override
    public List<Table> tables(String keyspace) throws SqlFailure {
        return cached(
                cache.tables,
                keyspace,
                () -> rows("SHOW FULL TABLES FROM " + SqlSession.quoteName(keyspace)).stream()
                        .map(row -> new Table(row.get(0), row.get(1).contains("VIEW")))
                        .sorted(Comparator.comparing(Table::name, String.CASE_INSENSITIVE_ORDER))
                        .toList());
    }

    @Override
    public TableDetails details(String keyspace, String table) throws SqlFailure {
        return cached(
                cache.details,
                List.of(keyspace, table),
                () -> new TableDetails(columns(keyspace, table), indexes(keyspace, table), vindexes(keyspace, table)));
    }

    /** The server's CREATE statement for a table or view. */
    synchronized String definition(String keyspace, String table) throws SqlFailure {
        return rows("SHOW CREATE TABLE " + qualified(keyspace, table))
                .getFirst()
                .get(1);
    }

    @Override
    public synchronized Set<String> of(String database, String table) throws IOException {
        try {
            // Under a shard target, Vitess names the shard's own database.
            String keyspace = sharded && !keyspaces().contains(database) ? database.replaceFirst("^vt_", "") : database;
            return columns(keyspace, table).stream()
                    .filter(column -> column.generation().isPresent())
                    .map(Field::name)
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

    private List<Field> columns(String keyspace, String table) throws SqlFailure {
        List<List<String>> rows = rows("SHOW COLUMNS FROM " + qualified(keyspace, table));
        Map<String, String> expressions = new HashMap<>();
        if (rows.stream().anyMatch(row -> GENERATED.matcher(row.get(5)).find())) {
            rows("SELECT column_name, generation_expression FROM information_schema.columns WHERE table_schema = %s AND table_name = %s"
                            .formatted(
                                    Literal.string(keyspace).sql(),
                                    Literal.string(table).sql()))
                    .forEach(row -> expressions.put(row.get(0), row.get(1)));
        }
        return rows.stream()
                .map(row -> new Field(
                        row.get(0),
                        row.get(1),
                        row.get(2).equals("YES"),
                        row.get(3).equals("PRI"),
                        GENERATED
                                .matcher(row.get(5))
                                .results()
                                .findFirst()
                                .map(kind -> kind.group(1).toLowerCase(Locale.ROOT) + " as "
                                        + expressions.getOrDefault(row.get(0), "…"))))
                .toList();
    }

    private List<Index> indexes(String keyspace, String table) throws SqlFailure {
        Map<String, Index> indexes = new LinkedHashMap<>();
        for (List<String> row : rows("SHOW INDEX FROM " + qualified(keyspace, table))) {
            indexes.computeIfAbsent(
                            row.get(2), name -> new Index(name, row.get(1).equals("0"), new ArrayList<>()))
                    .columns()
                    .add(row.get(4).isEmpty() ? "an expression" : row.get(4));
        }
        return List.copyOf(indexes.values());
    }

    private List<Vindex> vindexes(String keyspace, String table) throws SqlFailure {
        if (!sharded || isSystem(keyspace)) {
            return List.of();
        }
        try {
            return rows("SHOW VSCHEMA VINDEXES ON " + qualified(keyspace, table)).stream()
                    .map(row -> new Vindex(row.get(1), row.get(2), row.get(0)))
                    .toList();
        } catch (SqlFailure e) {
            if (e.code() == 0) {
                throw e;
            }
            return List.of(); // The VSchema does not list it.
        }
    }

    /** NULL becomes the empty string. Some servers give names and types as binary strings. */
    private List<List<String>> rows(String sql) throws SqlFailure {
        List<List<String>> rows = new ArrayList<>();
        Consumer<byte[] @Nullable []> sink = row -> rows.add(Stream.of(row)
                .map(value -> value == null ? "" : new String(value, UTF_8))
                .toList());
        try {
            session.stream(sql, sink);
        } catch (SqlFailure e) {
            if (!e.connectionLost()) {
                throw e;
            }
            rows.clear();
            session.stream(sql, sink);
        }
        return rows;
    }

    private <K, V> V cached(Map<K, V> known, K key, Read<V> read) throws SqlFailure {
        V value = known.get(key);
        if (value == null) {
            synchronized (this) {
                value = known.get(key);
                if (value == null) {
                    value = read.get();
                    known.put(key, value);
                }
            }
        }
        return value;
    }
}
