package org.shardscope.engine.gateway.schema;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.Schema;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.catalog.schema.ViewSchema;
import org.shardscope.engine.gateway.shard.ServedTablets;
import org.shardscope.engine.inspect.SchemaReader;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.tablet.query.ConnectionSettings;
import org.shardscope.engine.tablet.query.PooledConnection;
import org.shardscope.engine.value.SqlError;

/** Keeps the catalog's schemas as the primaries have them. */
public final class SchemaTracker {
    private static final System.Logger LOG = System.getLogger(SchemaTracker.class.getName());

    /** Each table that is read by name takes several queries, and the whole schema takes no more. */
    private static final int MAX_READ_BY_NAME = 100;

    /** {@code unlike} holds the tables whose columns are not the same on all shards. */
    private record State(Catalog catalog, Set<TableName> unlike) {}

    private final ServedTablets tablets;
    private volatile State state;

    public SchemaTracker(Catalog catalog, ServedTablets tablets) {
        this.tablets = tablets;
        state = new State(catalog, Set.of());
        catalog.keyspaces().forEach(keyspace -> reload(keyspace.name()));
    }

    /** A new object after each change, so a plan can tell whether it is stale. */
    public Catalog catalog() {
        return state.catalog();
    }

    /** Refuses a table whose rows would not fit together, as after a schema change that failed on some shards. */
    public void requireAlike(TableName table) {
        if (state.unlike().contains(table)) {
            throw SqlError.general(
                    ("The table '%s' is not the same on all shards. Repeat the schema change that failed,"
                                    + " or mend a shard after USE `%s:SHARD`")
                            .formatted(table, table.schema()));
        }
    }

    /**
     * Takes other keyspaces, VSchemas, shards or routing rules, all at once. A keyspace whose new shards cannot be read
     * keeps the schema that it had, since the change is already stored and must take effect.
     */
    public synchronized void replace(Catalog wanted) {
        Catalog before = catalog();
        Set<TableName> unlike = new HashSet<>(state.unlike());
        unlike.removeIf(table -> wanted.findKeyspace(String.valueOf(table.schema())) == null);
        State next = new State(wanted, Set.copyOf(unlike));
        for (Keyspace keyspace : wanted.keyspaces()) {
            Keyspace old = before.findKeyspace(keyspace.name());
            Schema known = old == null ? new Schema(Map.of(), Map.of()) : old.schema();
            next = new State(next.catalog().with(keyspace.withSchema(known)), next.unlike());
            boolean sameShards = old != null && old.shards().equals(keyspace.shards());
            if (old == null || !sameShards || !old.vschema().equals(keyspace.vschema())) {
                try {
                    next = reloaded(
                            next, keyspace.name(), old != null && sameShards ? placedAnew(old, keyspace) : null);
                } catch (SqlError e) {
                    LOG.log(Level.WARNING, "cannot read the schema of " + keyspace, e);
                }
            }
        }
        state = next;
    }

    /** Reads the keyspace's schema again, from all of its primaries that answer. */
    public synchronized void reload(String name) {
        state = reloaded(state, name, null);
    }

    /** As {@link #reload(String)}, for these tables or views and the views that are built on them. */
    synchronized void reload(String keyspace, Collection<String> changed) {
        Collection<ViewSchema> views =
                requireNonNull(catalog().keyspace(keyspace).schema()).views().values();
        List<String> stale = new ArrayList<>(changed);
        for (int i = 0; i < stale.size(); i++) {
            String quoted = "`" + stale.get(i).replace("`", "``") + "`";
            views.stream()
                    .filter(view -> view.selectSql().contains(quoted) && !stale.contains(view.name()))
                    .forEach(view -> stale.add(view.name()));
        }
        state = reloaded(state, keyspace, Set.copyOf(stale));
    }

    /** As {@link #reload(String)}, but plans stay good if nothing has changed. */
    synchronized void reloadIfChanged(String name) {
        State next = reloaded(state, name, null);
        if (!next.unlike().equals(state.unlike())
                || !Objects.equals(
                        next.catalog().keyspace(name).schema(),
                        catalog().keyspace(name).schema())) {
            state = next;
        }
    }

    /** The tables that two VSchemas list differently, or null if any table may be affected. */
    private static @Nullable Set<String> placedAnew(Keyspace before, Keyspace after) {
        Map<String, ?> then = before.vschema().toProto().getTablesMap();
        Map<String, ?> now = after.vschema().toProto().getTablesMap();
        return before.sharded() != after.sharded()
                ? null
                : Stream.concat(then.keySet().stream(), now.keySet().stream())
                        .filter(table -> !Objects.equals(then.get(table), now.get(table)))
                        .collect(Collectors.toSet());
    }

    /** {@code only} is null for the whole schema. */
    private State reloaded(State from, String name, @Nullable Set<String> only) {
        Keyspace keyspace = from.catalog().keyspace(name);
        Set<String> stale = only == null || only.size() > MAX_READ_BY_NAME ? null : only;
        Map<ShardId, Schema> schemas = read(keyspace, stale);
        Map<String, TableSchema> tables = new HashMap<>();
        Map<String, ViewSchema> views = new HashMap<>();
        for (Schema schema : schemas.values()) {
            schema.tables().forEach(tables::putIfAbsent);
            schema.views().forEach(views::putIfAbsent);
        }
        Set<TableName> unlike = new HashSet<>(from.unlike());
        unlike.removeIf(table -> name.equals(table.schema()) && (stale == null || stale.contains(table.name())));
        for (TableSchema table : tables.values()) {
            Table placed = keyspace.findTable(table.name());
            List<ShardId> holders = placed == null ? keyspace.shards() : placed.shards();
            if (holders.stream()
                    .map(schemas::get)
                    .filter(Objects::nonNull)
                    .anyMatch(schema -> differs(table, schema))) {
                unlike.add(new TableName(name, table.name()));
            }
        }
        if (stale != null) {
            Schema known = requireNonNull(keyspace.schema());
            tables.putAll(Maps.filterKeys(known.tables(), table -> !stale.contains(table)));
            views.putAll(Maps.filterKeys(known.views(), view -> !stale.contains(view)));
        }
        return new State(from.catalog().with(keyspace.withSchema(new Schema(tables, views))), Set.copyOf(unlike));
    }

    private Map<ShardId, Schema> read(Keyspace keyspace, @Nullable Set<String> only) {
        Map<ShardId, Schema> schemas = new LinkedHashMap<>();
        for (ShardId shard : keyspace.shards()) {
            try (PooledConnection connection = tablets.primary(shard).queries().borrow(ConnectionSettings.DEFAULT)) {
                SchemaReader reader = new SchemaReader(connection.server(), keyspace.name());
                schemas.put(shard, HiddenKey.strip(only == null ? reader.schema() : reader.schema(only)));
            } catch (SqlError e) {
                boolean down = e.isServerGone();
                if (!down
                        || (schemas.isEmpty() && shard.equals(keyspace.shards().getLast()))) {
                    throw e;
                }
            }
        }
        return schemas;
    }

    private static boolean differs(TableSchema table, Schema schema) {
        TableSchema other = schema.tables().get(table.name());
        return other == null || !other.columns().equals(table.columns());
    }
}
