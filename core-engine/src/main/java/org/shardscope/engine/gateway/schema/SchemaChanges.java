package org.shardscope.engine.gateway.schema;

import static java.util.Objects.requireNonNull;

import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.exec.shard.ShardQuery;
import org.shardscope.engine.gateway.shard.ServedTablets;
import org.shardscope.engine.gateway.shard.ShardLink;
import org.shardscope.engine.inspect.SchemaReader;
import org.shardscope.engine.plan.write.ForeignKeyLink;
import org.shardscope.engine.plan.write.WrittenTable;
import org.shardscope.engine.sql.DdlDetail;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.ObjectKind;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Statement.Ddl;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.tablet.query.ConnectionSettings;
import org.shardscope.engine.tablet.query.PooledConnection;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Ok;
import org.shardscope.engine.wire.ServerConnection;

/**
 * Runs DDL on a keyspace's primaries, one after another. If a later shard fails, a change that only added something is
 * taken back from the earlier ones. Any other stays on them, and repeating the statement runs it on the rest.
 */
public final class SchemaChanges {
    private static final System.Logger LOG = System.getLogger(SchemaChanges.class.getName());

    /**
     * One client's change.
     *
     * @param chosen the shards that the client aimed at, or none for the whole keyspace
     * @param runner sends SQL to a shard with the client's settings
     */
    public record Request(
            Ddl ddl,
            String keyspace,
            List<ShardId> chosen,
            TableLocks.Holder locks,
            ShardLink link,
            Dialect dialect,
            Function<ShardQuery, Ok> runner) {}

    /** The shards that a statement which failed has still to reach. */
    private record Unfinished(String sql, List<ShardId> shards) {}

    private final SchemaTracker tracker;
    private final ServedTablets tablets;
    private final Map<List<TableName>, Unfinished> unfinished = new ConcurrentHashMap<>();
    private volatile @Nullable ManagedChanges managed;

    public SchemaChanges(SchemaTracker tracker, ServedTablets tablets) {
        this.tracker = tracker;
        this.tablets = tablets;
    }

    /** Refuses kinds of object that no keyspace may have. */
    public static void checkKind(Ddl ddl) {
        DdlRules.checkKind(ddl);
    }

    /** Refuses what {@link #run} would, on all of the keyspace's shards, before asking any server. */
    public static void check(Ddl ddl, Keyspace keyspace, Catalog catalog) {
        DdlRules.checkKind(ddl);
        if (keyspace.shards().size() > 1) {
            DdlRules.checkSharded(ddl, keyspace, catalog);
        }
    }

    /** As {@link #check}, and no server of another keyspace would hear of a new name for its foreign key's parent. */
    public static void checkRouted(Ddl ddl, Keyspace keyspace, Catalog catalog) {
        check(ddl, keyspace, catalog);
        boolean renames = ddl.action() == Ddl.Action.RENAME
                || (ddl.detail() instanceof DdlDetail.AlterTable alter && alter.newName() != null);
        for (TableName name : ddl.names()) {
            if (renames && keyspace.findTable(name.name()) instanceof Table table) {
                for (ForeignKeyLink link :
                        new WrittenTable(catalog, table).foreignKeys().children()) {
                    if (!link.child().keyspace().name().equals(keyspace.name())) {
                        throw SqlError.unsupported("renaming '%s' while %s has a foreign key to it. Drop that key first"
                                .formatted(name.name(), link.child()));
                    }
                }
            }
        }
    }

    public void manageThrough(ManagedChanges controlPlane) {
        managed = controlPlane;
    }

    public ManagedChanges managed() {
        ManagedChanges controlPlane = managed;
        if (controlPlane == null) {
            throw SqlError.unsupported("migrations in a gateway that has no control plane");
        }
        return controlPlane;
    }

    /** Fails if a workflow or a migration is copying the table. */
    public void requireUnclaimed(TableName table) {
        if (managed != null) {
            managed().requireUnclaimed(table);
        }
    }

    /** Refuses a migration after which the copies of a reference table would differ. */
    public void checkOnline(Ddl ddl, String keyspace) {
        new AddedDefaults(ddl, tracker.catalog().keyspace(keyspace), tracker.catalog(), tablets).check(true);
    }

    public void checkKeys(KeyTrial trial, ConnectionSettings settings) {
        trial.check(tablets, settings, () -> {});
    }

    public Ok run(Request request) {
        Ddl ddl = request.ddl();
        Keyspace keyspace = tracker.catalog().keyspace(request.keyspace());
        if (request.chosen().isEmpty() && keyspace.shards().size() > 1) {
            DdlRules.checkSharded(ddl, keyspace, tracker.catalog());
        }
        List<TableName> tables = ddl.names().stream()
                .map(name -> new TableName(keyspace.name(), name.name()))
                .toList();
        List<Table> emptied = request.chosen().isEmpty()
                ? Stream.concat(emptiedLookupTables(ddl, keyspace).stream(), emptiedCopies(ddl, keyspace))
                        .toList()
                : List.of();
        Map<TableName, Boolean> locks = new HashMap<>();

        tables.forEach(table -> locks.put(table, true));
        emptied.forEach(table -> locks.put(new TableName(table.keyspace().name(), table.name()), true));
        locks.keySet().forEach(this::requireUnclaimed);
        trial(request)
                .relatives()
                .forEach(relative -> locks.putIfAbsent(new TableName(keyspace.name(), relative), false));
        Map<TableName, Boolean> held = request.locks().lock(locks);
        try {
            if (request.chosen().isEmpty()) {
                new AddedDefaults(ddl, keyspace, tracker.catalog(), tablets).check(false);
            }
            Unfinished earlier = request.chosen().isEmpty() ? unfinished.remove(tables) : null;
            List<ShardId> shards = !request.chosen().isEmpty()
                    ? request.chosen()
                    : earlier != null && earlier.sql().equals(ddl.text()) ? earlier.shards() : keyspace.shards();
            Ok ok = applyWithKeys(request, shards, tables);
            for (Table table : emptied) {
                for (ShardId shard : table.shards()) {
                    var _ = request.runner()
                            .apply(new ShardQuery(shard, "TRUNCATE TABLE " + Printer.identifier(table.name())));
                }
            }
            return ok;
        } finally {
            try {
                if (ddl.action() != Ddl.Action.TRUNCATE) {
                    tracker.reload(keyspace.name(), redefined(ddl, keyspace));
                    addHiddenKeys(keyspace.name(), tables);
                }
            } finally {
                request.locks().keepOnly(held);
            }
        }
    }

    /** The tables and views whose definitions the statement may change. A rename reaches the foreign keys to a table. */
    private static Set<String> redefined(Ddl ddl, Keyspace keyspace) {
        Set<String> names = new HashSet<>();
        ddl.names().forEach(name -> names.add(name.name()));
        boolean renames = ddl.action() == Ddl.Action.RENAME;
        if (ddl.detail() instanceof DdlDetail.AlterTable alter) {
            Stream.concat(Stream.ofNullable(alter.newName()), Stream.ofNullable(alter.partitionPeer()))
                    .forEach(name -> names.add(name.name()));
            renames = alter.newName() != null || !alter.renamed().isEmpty();
        }
        if (renames) {
            names.addAll(requireNonNull(keyspace.schema()).tables().values().stream()
                    .filter(table -> table.foreignKeys().stream().anyMatch(key -> names.contains(key.parentTable())))
                    .map(TableSchema::name)
                    .toList());
        }
        return names;
    }

    private KeyTrial trial(Request request) {
        return new KeyTrial(request.ddl(), tracker.catalog(), request.keyspace(), request.dialect());
    }

    private Ok applyWithKeys(Request request, List<ShardId> shards, List<TableName> tables) {
        KeyTrial trial = trial(request);
        ShardLink link = request.link();
        boolean everywhere = request.chosen().isEmpty()
                && shards.equals(tracker.catalog().keyspace(request.keyspace()).shards());
        long checked = everywhere ? trial.check(tablets, link.settings(), link::checkInterrupt) : 0;
        if (!trial.addsForeignKeys()) {
            return apply(request, shards, tables);
        }
        Ok ok = link.withoutForeignKeys(() -> apply(request, shards, tables));
        return new Ok(Math.max(checked, ok.affectedRows()), 0, 0, "");
    }

    private Ok apply(Request request, List<ShardId> shards, List<TableName> tables) {

        // This also shows that every shard is up before any is changed.
        Map<ShardId, UndoPoint> before = new HashMap<>();
        shards.forEach(shard ->
                before.put(shard, onPrimary(shard, server -> new UndoPoint(server, tables.getFirst()))));
        long affected = 0;
        SqlError missing = null;
        for (int done = 0; done < shards.size(); done++) {
            try {
                affected += applyOn(shards.get(done), request).affectedRows();
            } catch (SqlError e) {
                // DROP TABLE a, b fails for a missing b, yet has dropped a.
                if (request.ddl().action() == Ddl.Action.DROP
                        && tables.size() > 1
                        && e.sqlState().equals("42S02")) {
                    missing = e;
                    continue;
                }
                boolean onlyAdded = request.ddl().action() == Ddl.Action.CREATE
                        || (request.ddl().detail() instanceof DdlDetail.AlterTable alter
                                && alter.dropped().isEmpty()
                                && alter.newName() == null);
                List<ShardId> changed = new ArrayList<>(shards.subList(0, done));
                changed.removeIf(shard -> onlyAdded && takeBack(shard, requireNonNull(before.get(shard))));
                List<ShardId> rest = shards.stream()
                        .filter(shard -> !changed.contains(shard))
                        .toList();
                if (request.chosen().isEmpty()
                        && rest.size()
                                < tracker.catalog()
                                        .keyspace(request.keyspace())
                                        .shards()
                                        .size()) {
                    unfinished.put(tables, new Unfinished(request.ddl().text(), rest));
                }
                throw changed.isEmpty()
                        ? e
                        : e.reworded(
                                "%s. That was on shard %s, after the change was made on %s. Repeat the statement to finish it"
                                        .formatted(e.getMessage(), shards.get(done), changed));
            }
        }
        if (missing != null) {
            throw missing;
        }
        return new Ok(affected, 0, 0, "");
    }

    private Ok applyOn(ShardId shard, Request request) {
        ShardQuery query = new ShardQuery(shard, request.ddl().text());
        try {
            return request.runner().apply(query);
        } catch (SqlError e) {
            if (!e.is(ErrorCode.NO_REFERENCED_ROW) || !trial(request).altersWithNoNewForeignKey()) {
                throw e;
            }
            // When MySQL 9.6 copies a table it checks the old foreign keys again, whose parents are on other shards.
            return request.link().withoutForeignKeys(() -> request.runner().apply(query));
        }
    }

    private boolean takeBack(ShardId shard, UndoPoint before) {
        try {
            return onPrimary(shard, before::restore);
        } catch (SqlError e) {
            LOG.log(Level.DEBUG, "cannot take back a schema change on " + shard, e);
            return false;
        }
    }

    /** The tables of the lookup vindexes whose owners this statement empties. */
    private List<Table> emptiedLookupTables(Ddl ddl, Keyspace keyspace) {
        boolean empties = Set.of(Ddl.Action.TRUNCATE, Ddl.Action.DROP, Ddl.Action.CREATE_OR_REPLACE)
                .contains(ddl.action());
        if (!empties || ddl.kind() != ObjectKind.TABLE) {
            return List.of();
        }
        return ddl.names().stream()
                .map(name -> keyspace.findTable(name.name()))
                .filter(table -> table != null && table.schema() != null)
                .flatMap(table -> table.ownedVindexes().stream())
                .map(owned -> tracker.catalog().resolve(((LookupVindex) owned.vindex()).table(), keyspace))
                .filter(lookup -> lookup.schema() != null
                        && ddl.names().stream().noneMatch(name -> name.name().equals(lookup.name())))
                .toList();
    }

    /** The copies in other keyspaces of a reference table that this statement truncates. */
    private Stream<Table> emptiedCopies(Ddl ddl, Keyspace keyspace) {
        return ddl.action() == Ddl.Action.TRUNCATE
                        && keyspace.findTable(ddl.names().getFirst().name()) instanceof Table table
                ? tracker.catalog().copiesOf(table).stream()
                        .filter(copy -> !copy.equals(table) && copy.schema() != null)
                : Stream.empty();
    }

    private void addHiddenKeys(String name, List<TableName> tables) {
        Catalog catalog = tracker.catalog();
        if (tablets.primaries().size() == 1) {
            return;
        }
        Keyspace keyspace = catalog.keyspace(name);
        for (TableName table : tables) {
            TableSchema schema = requireNonNull(keyspace.schema()).tables().get(table.name());
            if (schema != null && HiddenKey.isNeededBy(schema)) {
                for (ShardId shard : keyspace.shards()) {
                    onPrimary(
                            shard,
                            server -> new SchemaReader(server, name)
                                            .createTable(table.name())
                                            .filter(HiddenKey::canBeAddedTo)
                                            .isPresent()
                                    ? HiddenKey.addTo(table.name()).stream()
                                            .map(server::update)
                                            .toList()
                                    : List.of());
                }
            }
        }
    }

    private <T> T onPrimary(ShardId shard, Function<ServerConnection, T> work) {
        // MySQL's own mode refuses to alter a table that has the zero date as a default.
        ConnectionSettings settings =
                ConnectionSettings.DEFAULT.with("sql_mode", "'STRICT_TRANS_TABLES,NO_ENGINE_SUBSTITUTION'");
        try (PooledConnection connection = tablets.primary(shard).queries().borrow(settings)) {
            return work.apply(connection.server());
        }
    }
}
