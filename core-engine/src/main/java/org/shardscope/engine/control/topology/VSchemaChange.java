package org.shardscope.engine.control.topology;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.TableRule;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.catalog.literal.ColumnValues;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.ComputedVindex;
import org.shardscope.engine.catalog.vindex.KeyspaceId;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.catalog.vindex.VindexValue;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;
import org.shardscope.engine.wire.ServerConnection;

/** Checks that a new VSchema would still find every row that a keyspace has. */
public final class VSchemaChange {
    private final LocalTopology topology;
    private final String name;
    private final VSchema wanted;

    public VSchemaChange(LocalTopology topology, String keyspace, VSchema wanted) {
        this.topology = topology;
        this.name = keyspace;
        this.wanted = wanted;
    }

    /**
     * Throws if it would not.
     *
     * @return whether the answer rests on the rows, and so holds only while nobody writes
     */
    public boolean check() {
        Keyspace before = topology.catalog().findKeyspace(name);
        if (before == null) {
            return false;
        }
        Keyspace after = new Keyspace(
                name, wanted, before.shards().stream().map(ShardId::name).toList(), before.schema());
        boolean restsOnRows = false;
        for (String table :
                new TreeSet<>(requireNonNull(before.schema()).tables().keySet())) {
            Table old = before.findTable(table);
            Table changed = after.findTable(table);
            if (old != null && changed != null && placement(old).equals(placement(changed))) {
                continue;
            }
            if (old != null && topology.shards(name).size() > before.shards().size()) {
                throw new EngineException(
                        "%s has shards that do not serve, as during a reshard, so the vindexes of %s cannot change now."
                                .formatted(name, table));
            }
            if (changed != null) {
                restsOnRows = true;
                check(old == null ? List.of() : placement(old), changed);
            }
        }
        return restsOnRows;
    }

    /** Whether rows that were placed under one VSchema are on the right shard under another. */
    public static boolean placesAlike(String table, VSchema then, VSchema now) {
        Function<TableRule, List<Object>> home = rule -> List.of(
                rule.kind(),
                String.valueOf(rule.pinned()),
                rule.vindexes().stream().limit(1).map(VSchemaChange::meaning).toList());
        TableRule rule = now.tables().get(table);
        return rule == null
                || Optional.ofNullable(then.tables().get(table)).map(home).equals(Optional.of(home.apply(rule)));
    }

    /** All that decides where a statement looks for a table's rows. */
    private static List<Object> placement(Table table) {
        List<Object> facts = new ArrayList<>(List.of(table.kind(), table.shards()));
        table.vindexes().forEach(vindex -> facts.add(meaning(vindex)));
        return facts;
    }

    /** A vindex's name means nothing for the rows, nor does a lookup's cost. */
    private static Object meaning(ColumnVindex vindex) {
        Object function =
                switch (vindex.vindex()) {
                    case ComputedVindex computed -> computed.params();
                    case LookupVindex lookup -> List.of(lookup.table(), lookup.from(), lookup.to(), lookup.writeOnly());
                };
        return List.of(
                vindex.vindex().type(),
                function,
                vindex.columns().stream()
                        .map(column -> column.toLowerCase(Locale.ROOT))
                        .toList());
    }

    private void check(List<Object> before, Table table) {
        List<ShardId> shards = table.keyspace().shards();
        for (ColumnVindex vindex : table.vindexes()) {
            for (String column : vindex.columns()) {
                if (table.findColumn(column) == null) {
                    throw new EngineException("%s has no column %s for the vindex %s."
                            .formatted(table, column, vindex.vindex().name()));
                }
            }
            if (before.contains(meaning(vindex))) {
                continue;
            }
            if (vindex.vindex() instanceof ComputedVindex computed) {
                shards.forEach(shard -> requireInPlace(table, vindex, computed, shard));
            } else if (vindex.vindex() instanceof LookupVindex lookup
                    && !lookup.writeOnly()
                    && shards.stream().anyMatch(shard -> hasRows(table, shard))) {
                throw new EngineException(
                        "%s has rows that the lookup vindex %s would not find. Create it with LookupVindexCreate, which fills its table."
                                .formatted(table, lookup.name()));
            }
        }
        boolean newCopies =
                table.kind() == Table.Kind.REFERENCE && shards.size() > 1 && !before.contains(Table.Kind.REFERENCE);
        for (ShardId shard : shards) {
            if ((newCopies || !table.shards().contains(shard)) && hasRows(table, shard)) {
                throw new EngineException(
                        newCopies
                                ? table + " has rows on " + shard
                                        + ", and a reference table must have each row on every shard."
                                : table + " has rows on " + shard + ", where this VSchema would not look for them.");
            }
        }
    }

    private void requireInPlace(Table table, ColumnVindex vindex, ComputedVindex function, ShardId shard) {
        List<ColumnValues> values = vindex.columns().stream()
                .map(table::column)
                .map(ColumnValues::of)
                .toList();
        String columns = vindex.columns().stream().map(Printer::identifier).collect(joining(", "));
        try (ServerConnection server = connect(shard)) {
            server.update("SET character_set_results = utf8mb4");
            RowStream rows =
                    (RowStream) server.execute("SELECT " + columns + " FROM " + Printer.identifier(table.name()));
            for (Row row = rows.next(); row != null; row = rows.next()) {
                List<VindexValue> key = new ArrayList<>();
                for (int i = 0; i < values.size(); i++) {
                    byte[] cell = row.bytes(i);
                    key.add(cell == null ? VindexValue.NULL : values.get(i).ofCell(cell));
                }
                KeyspaceId id = function.map(key);
                if (id == null || !table.keyspace().shardFor(id).equals(shard)) {
                    throw new EngineException(
                            "The row of %s with %s = %s is on %s, but the vindex %s would look for it on %s. Use MoveTables to place a table anew."
                                    .formatted(
                                            table,
                                            columns,
                                            key.size() == 1 ? key.getFirst() : key,
                                            shard.name(),
                                            function.name(),
                                            id == null
                                                    ? "no shard"
                                                    : table.keyspace()
                                                            .shardFor(id)
                                                            .name()));
                }
            }
        }
    }

    private boolean hasRows(Table table, ShardId shard) {
        try (ServerConnection server = connect(shard)) {
            return !server.query("SELECT 1 FROM " + Printer.identifier(table.name()) + " LIMIT 1")
                    .isEmpty();
        }
    }

    private ServerConnection connect(ShardId shard) {
        return ServerConnection.open(
                topology.shard(shard).primary().queryService().address());
    }
}
