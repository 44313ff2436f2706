package org.shardscope.engine.gateway.schema;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.Schema;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.gateway.schema.TrialServer.Shape;
import org.shardscope.engine.gateway.shard.ServedTablets;
import org.shardscope.engine.inspect.SchemaReader;
import org.shardscope.engine.plan.write.ForeignKeyLink;
import org.shardscope.engine.plan.write.WrittenTable;
import org.shardscope.engine.sql.DdlDetail;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.ForeignKey;
import org.shardscope.engine.sql.Lexeme;
import org.shardscope.engine.sql.ObjectKind;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Statement.Ddl;
import org.shardscope.engine.sql.TableKey;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.tablet.query.ConnectionSettings;
import org.shardscope.engine.tablet.replicaset.TabletSettings;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerConnection;

/**
 * Checks, before any shard changes, that a table's rows fit the unique and foreign keys that an ALTER would add or
 * change. No one shard can, and a change that fails half-way cannot always be taken back.
 *
 * <p>The statement runs on an empty copy of the table, which tells the new keys. Their columns are then gathered from all
 * shards into temporary tables of the new types, so a server converts and compares them.
 */
public final class KeyTrial {
    private static final Set<String> KEY_WORDS = Set.of("unique", "primary", "key", "serial", "references");

    private final Ddl ddl;
    private final DdlDetail.AlterTable alter;
    private final Catalog catalog;
    private final Keyspace keyspace;
    private final Dialect dialect;
    private final boolean alters;
    private final List<Lexeme> words;

    public KeyTrial(Ddl ddl, Catalog catalog, String keyspace, Dialect dialect) {
        this.ddl = ddl;
        this.alter = ddl.detail() instanceof DdlDetail.AlterTable detail ? detail : DdlDetail.AlterTable.NOTHING;
        this.catalog = catalog;
        this.keyspace = catalog.keyspace(keyspace);
        this.dialect = dialect;
        this.alters = ddl.detail() instanceof DdlDetail.AlterTable || ddl.kind() == ObjectKind.INDEX;
        boolean creates = ddl.kind() == ObjectKind.TABLE
                && Set.of(Ddl.Action.CREATE, Ddl.Action.CREATE_OR_REPLACE).contains(ddl.action());
        boolean spread = this.keyspace.shards().size() > 1
                || (this.keyspace.sharded() && !catalog.routingRules().targets().isEmpty());
        this.words = (alters || creates) && spread ? Lexeme.scan(ddl.text(), dialect) : List.of();
    }

    /** The tables whose writes reach the changed one through foreign keys, its new ones included. They must wait. */
    Set<String> relatives() {
        Set<String> found = new HashSet<>(newParents());
        Deque<String> open = new ArrayDeque<>(found);
        if (alters && !words.isEmpty()) {
            open.add(name());
        }
        while (!open.isEmpty()) {
            if (keyspace.findTable(open.pop()) instanceof Table table && table.schema() instanceof TableSchema schema) {
                schema.foreignKeys().stream()
                        .filter(key -> key.changesChildren() && found.add(key.parentTable()))
                        .forEach(key -> open.add(key.parentTable()));
            }
        }
        return found;
    }

    /** Whether it adds foreign keys that the shards must not check. For a missing parent their error is the right one. */
    boolean addsForeignKeys() {
        return alters
                && !newParents().isEmpty()
                && newParents().stream().allMatch(parent -> stored(parent) != null)
                && stored(name()) != null;
    }

    /** Whether it changes a table of several shards, whose foreign keys all held before. */
    boolean altersWithNoNewForeignKey() {
        return alters && !words.isEmpty() && newParents().isEmpty();
    }

    /** The tables that its foreign keys name, old and new. */
    public Stream<String> parents() {
        return Stream.concat(
                newParents().stream(),
                Stream.ofNullable(stored(name()))
                        .flatMap(table -> requireNonNull(table.schema()).foreignKeys().stream())
                        .map(ForeignKey::parentTable));
    }

    private List<String> newParents() {
        List<String> parents = new ArrayList<>();
        for (int i = 0; i + 1 < words.size(); i++) {
            if (words.get(i).key().equals("references") && words.get(i).kind() == Lexeme.Kind.RESERVED) {
                boolean qualified =
                        i + 3 < words.size() && words.get(i + 2).key().equals(".");
                parents.add(words.get(qualified ? i + 3 : i + 1).value());
            }
        }
        return parents;
    }

    /**
     * The table and its relatives must take no writes meanwhile.
     *
     * @return how many rows it checked against a foreign key, which one server would report as affected
     * @throws SqlError 1062 or 1452, or what the statement would fail with on any shard
     */
    long check(ServedTablets tablets, ConnectionSettings settings, Runnable checkInterrupt) {
        boolean mayChangeKeys = words.stream().anyMatch(word -> KEY_WORDS.contains(word.key()))
                || !alter.changed().isEmpty()
                || !alter.dropped().isEmpty()
                || alter.convertsCharset();
        // The server that has a stand-in's rows checks all its keys, but for those to other keyspaces.
        mayChangeKeys &= keyspace.findTable(name()) != null || (addsForeignKeys() && settings.checksForeignKeys());
        if (!alters || words.isEmpty() || !mayChangeKeys || !(stored(name()) instanceof Table table)) {
            return 0;
        }
        // A table that is in another keyspace is tried where it has its stand-in, beside all its parents.
        List<ShardId> shards = keyspace.findTable(name()) == null ? keyspace.shards() : table.shards();
        try (TrialServer bench = new TrialServer(catalog, tablets, shards.getFirst(), settings, checkInterrupt)) {
            return check(table, bench);
        }
    }

    private String name() {
        return ddl.names().getFirst().name();
    }

    private @Nullable Table stored(String name) {
        return catalog.findStored(keyspace, name);
    }

    /** The column of the table as it is now, from which one of the changed table gets its values. */
    private @Nullable Column origin(Table old, String column) {
        return alter.added().stream().anyMatch(added -> added.name().equalsIgnoreCase(column))
                        && (old.findColumn(column) == null
                                || Stream.concat(alter.dropped().stream(), alter.renamed().keySet().stream())
                                        .anyMatch(column::equalsIgnoreCase))
                ? null
                : old.findColumn(alter.renamed().entrySet().stream()
                        .filter(rename -> rename.getValue().equalsIgnoreCase(column))
                        .map(Map.Entry::getKey)
                        .findFirst()
                        .orElse(column));
    }

    private long check(Table old, TrialServer bench) {
        ServerConnection server = bench.server();
        String newName = alter.newName() instanceof TableName renamed ? renamed.name() : name();
        String drop = "DROP TABLE IF EXISTS "
                + Stream.of(name(), newName).distinct().map(Printer::identifier).collect(joining(", "));
        server.update(drop);
        Shape changed;
        try {
            bench.define(bench.definition(keyspace.name(), name()).sql());
            server.update(ddl.withoutQualifier(keyspace.name(), dialect));
            TableSchema schema = new SchemaReader(server, TabletSettings.SCRATCH)
                    .table(newName)
                    .orElseThrow();
            changed = new Shape(
                    new Table(
                            old.keyspace(),
                            name(),
                            old.rule(),
                            HiddenKey.strip(Schema.of(List.of(schema), List.of()))
                                    .tables()
                                    .get(newName)),
                    bench.definition(TabletSettings.SCRATCH, newName),
                    column -> origin(old, column));
        } catch (SqlError e) {
            throw e.reworded(e.getMessage().replace(TabletSettings.SCRATCH, keyspace.name()));
        } finally {
            server.update(drop);
        }
        checkUniqueKeys(old, changed, bench);
        return addsForeignKeys() && bench.settings().checksForeignKeys()
                ? checkForeignKeys(old, changed, newName, bench)
                : 0;
    }

    private void checkUniqueKeys(Table old, Shape changed, TrialServer bench) {
        WrittenTable after = new WrittenTable(catalog, changed.table());
        WrittenTable before = new WrittenTable(catalog, old);
        Set<List<Object>> known = before.uniqueKeys().stream()
                .map(key -> meaning(before, key, old::findColumn))
                .collect(Collectors.toSet());
        for (TableKey key : after.spreadKeys()) {
            if (!known.contains(meaning(after, key, changed.origin()))) {
                bench.gather(
                        name(),
                        changed,
                        after.sourcesOf(key),
                        element ->
                                element instanceof TableKey same && same.name().equals(key.name()),
                        List.of());
                bench.server().update("DROP TEMPORARY TABLE " + Printer.identifier(name()));
            }
        }
    }

    /** Equal for two keys that find the same rows equal. */
    private List<Object> meaning(WrittenTable table, TableKey key, Function<String, @Nullable Column> origin) {
        return List.of(
                key.parts().stream()
                        .map(part -> Arrays.asList(part.prefix(), part.expressionSql()))
                        .toList(),
                table.withSources(table.sourcesOf(key)).stream()
                        .map(column -> Arrays.asList(
                                origin.apply(column.name()),
                                column.columnType(),
                                column.collation(),
                                column.generatedSql(),
                                column.nullable()))
                        .toList());
    }

    private long checkForeignKeys(Table old, Shape changed, String newName, TrialServer bench) {
        long rows = 0;
        for (ForeignKey key : requireNonNull(changed.table().schema()).foreignKeys()) {
            Table parent = key.parentTable().equals(newName) ? changed.table() : stored(key.parentTable());
            if (parent == null || requireNonNull(old.schema()).foreignKeys().contains(key)) {
                continue;
            }
            if (key.parentColumns().stream().anyMatch(column -> parent.findColumn(column) == null)) {
                return 0;
            }
            Shape parentShape = parent.equals(old)
                    ? changed
                    : new Shape(parent, bench.definition(keyspace.name(), parent.name()), parent::findColumn);
            rows = bench.gather("_vt_child", changed, key.columns(), _ -> false, List.of());
            bench.gather(
                    "_vt_parent",
                    parentShape,
                    key.parentColumns(),
                    _ -> false,
                    List.of(key.parentColumns().stream()
                            .map(Printer::identifier)
                            .collect(joining(", ", "KEY (", ")"))));
            List<String> own = key.columns().stream()
                    .map(column -> "c." + Printer.identifier(column))
                    .toList();
            String orphans =
                    "SELECT 1 FROM _vt_child c WHERE %s AND NOT EXISTS (SELECT 1 FROM _vt_parent p WHERE %s) LIMIT 1"
                            .formatted(
                                    own.stream()
                                            .map(column -> column + " IS NOT NULL")
                                            .collect(joining(" AND ")),
                                    IntStream.range(0, own.size())
                                            .mapToObj(i -> own.get(i) + " = p."
                                                    + Printer.identifier(
                                                            key.parentColumns().get(i)))
                                            .collect(joining(" AND ")));
            if (!bench.server().query(orphans).isEmpty()) {
                throw new ForeignKeyLink(old, key, parent).noParent();
            }
            bench.server().update("DROP TEMPORARY TABLE _vt_child, _vt_parent");
        }
        return rows;
    }
}
