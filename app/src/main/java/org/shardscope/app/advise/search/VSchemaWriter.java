package org.shardscope.app.advise.search;

import static org.shardscope.client.sql.SqlSession.quoteName;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.app.advise.routing.AdvisedSchema;
import org.shardscope.app.advise.routing.ColumnName;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.TableSchema;
import vschema.Vschema;

/** Writes placements as a VSchema, with the SQL for the lookup and sequence tables that it names. */
final class VSchemaWriter {
    private static final int MAX_NAME_LENGTH = 60;

    /** What fits in a lookup table's primary key beside a row's own key, at four bytes each. */
    private static final int MAX_LOOKUP_LENGTH = 500;

    private final AdvisedSchema database;
    private final Vschema.Keyspace.Builder vschema =
            Vschema.Keyspace.newBuilder().setSharded(true);
    private final List<String> statements = new ArrayList<>();

    VSchemaWriter(AdvisedSchema database, Map<String, TableSharding> placements) {
        this.database = database;
        new TreeMap<>(placements).forEach(this::add);
    }

    VSchema vschema() {
        return VSchema.of(vschema.build());
    }

    List<String> statements() {
        return List.copyOf(statements);
    }

    /** A lookup that is not unique tells rows apart by their primary key. */
    static boolean canLookUp(AdvisedSchema database, ColumnName name) {
        TableSchema table = database.table(name.table());
        Column column = database.column(name.table(), name.column()).orElseThrow();
        return column.typeSizes().stream().allMatch(size -> size <= MAX_LOOKUP_LENGTH)
                && (isUnique(table, column) || (!table.primaryKey().isEmpty() && !column.nullable()));
    }

    static boolean isUnique(TableSchema table, Column column) {
        return table.keys().stream()
                .anyMatch(key -> key.unique()
                        && key.columns().size() == 1
                        && column.isNamed(key.columns().getFirst()));
    }

    private void add(String name, TableSharding placement) {
        Vschema.Table.Builder entry = Vschema.Table.newBuilder();
        if (placement instanceof TableSharding.Sharded(String key, List<String> lookups)) {
            TableSchema table = database.table(name);
            entry.addColumnVindexes(hashed(column(table, key)));
            lookups.forEach(column -> entry.addColumnVindexes(lookup(table, column(table, column))));
            table.columns().stream()
                    .filter(Column::autoIncrement)
                    .forEach(counter -> entry.setAutoIncrement(sequence(table, counter)));
        } else {
            entry.setType("reference");
        }
        vschema.putTables(name, entry.build());
    }

    /** Text that a collation takes as equal, if only for trailing spaces, must hash alike. */
    private Vschema.ColumnVindex hashed(Column column) {
        String collation = column.collation();
        boolean exact = collation == null || collation.matches(".*_(0900|nopad)_bin");
        String type = exact ? "xxhash" : "unicode_loose_xxhash";
        vschema.putVindexes(type, Vschema.Vindex.newBuilder().setType(type).build());
        return Vschema.ColumnVindex.newBuilder()
                .setName(type)
                .setColumn(column.name())
                .build();
    }

    private Vschema.ColumnVindex lookup(TableSchema table, Column column) {
        boolean unique = isUnique(table, column);
        List<Column> from = Stream.concat(
                        Stream.of(column),
                        unique ? Stream.empty() : table.primaryKey().stream().map(key -> column(table, key)))
                .distinct()
                .toList();
        List<String> names = from.stream().map(Column::name).toList();
        String name = freeName(table.name() + "_" + column.name() + "_lookup");
        Vschema.Vindex.Builder vindex = Vschema.Vindex.newBuilder()
                .setType(unique ? "consistent_lookup_unique" : "consistent_lookup")
                .setOwner(table.name())
                .putParams("table", name)
                .putParams("from", String.join(",", names))
                .putParams("to", "keyspace_id");
        if (column.nullable()) {
            vindex.putParams("ignore_nulls", "true");
        }
        vschema.putVindexes(name, vindex.build());
        vschema.putTables(
                name,
                Vschema.Table.newBuilder().addColumnVindexes(hashed(column)).build());
        statements.add("CREATE TABLE %s (%s, keyspace_id VARBINARY(128) NOT NULL, PRIMARY KEY (%s))"
                .formatted(
                        quoteName(name),
                        from.stream().map(this::definition).collect(Collectors.joining(", ")),
                        from.stream().map(part -> quoteName(part.name())).collect(Collectors.joining(", "))));
        Vschema.ColumnVindex.Builder binding = Vschema.ColumnVindex.newBuilder().setName(name);
        return (names.size() == 1 ? binding.setColumn(column.name()) : binding.addAllColumns(names)).build();
    }

    private String definition(Column column) {
        String collation = column.collation();
        String text = "";
        if (collation != null) {
            text = database.names(collation) || collation.endsWith("_bin")
                    ? " COLLATE " + collation
                    : " CHARACTER SET " + collation.split("_", 2)[0];
        }
        return quoteName(column.name()) + " " + column.columnType() + text + " NOT NULL";
    }

    /** Each shard's own AUTO_INCREMENT would give the same ids. */
    private Vschema.AutoIncrement sequence(TableSchema table, Column counter) {
        String name = freeName(table.name() + "_seq");
        vschema.putTables(
                name,
                Vschema.Table.newBuilder().setType("sequence").setPinned("00").build());
        statements.add("CREATE TABLE " + quoteName(name)
                + " (id INT NOT NULL PRIMARY KEY, next_id BIGINT, cache BIGINT) COMMENT 'vitess_sequence'");
        statements.add("INSERT INTO " + quoteName(name) + " (id, next_id, cache) VALUES (0, 1, 1000)");
        return Vschema.AutoIncrement.newBuilder()
                .setColumn(counter.name())
                .setSequence(name)
                .build();
    }

    private String freeName(String wanted) {
        String stem = wanted.replaceAll("[^\\w$]", "_").substring(0, Math.min(wanted.length(), MAX_NAME_LENGTH));
        String name = stem;
        for (int n = 2; database.schema().tables().containsKey(name) || vschema.containsTables(name); n++) {
            name = stem + n;
        }
        return name;
    }

    private Column column(TableSchema table, String name) {
        return database.column(table.name(), name).orElseThrow();
    }
}
