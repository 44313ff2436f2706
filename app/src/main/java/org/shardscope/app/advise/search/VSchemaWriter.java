package org.shardscope.app.advise.search;

import static org.shardscope.client.sql.SqlSession.quoteName;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.app.advise.routing.AdvisedSchema;
import org.shardscope.app.advise.routing.ColumnName;
import org.shardscope.engine.catalog.RoutingRules;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.catalog.VSchemaDocument;
import org.shardscope.engine.catalog.literal.LooseAgreement;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.sql.Printer;
import vschema.Vschema;

/**
 * Writes placements as VSchemas, with the SQL for the lookup and sequence tables that they name. Sequences and unsharded
 * tables go to a second keyspace, since Vitess cannot insert into a pinned table.
 */
final class VSchemaWriter {
    private static final int MAX_NAME_LENGTH = 60;
    /** What fits in a lookup table's primary key beside a row's own key, at four bytes each. */
    private static final int MAX_LOOKUP_LENGTH = 500;

    private final AdvisedSchema database;
    private final Map<String, BigInteger> nextIds;
    private final String unshardedName;
    private final Vschema.Keyspace.Builder vschema =
            Vschema.Keyspace.newBuilder().setSharded(true);
    private final Vschema.Keyspace.Builder unsharded = Vschema.Keyspace.newBuilder();
    private final Map<String, String> rules = new LinkedHashMap<>();
    private final Map<String, List<String>> statements = new TreeMap<>();

    /** {@code nextIds} has, by table, the lowest id above those in use. */
    VSchemaWriter(AdvisedSchema database, Map<String, TableSharding> placements, Map<String, BigInteger> nextIds) {
        this.database = database;
        this.nextIds = nextIds;
        unshardedName =
                database.keyspace().substring(0, Math.min(database.keyspace().length(), 41)) + "_global";
        new TreeMap<>(placements).forEach(this::add);
    }

    VSchemaDocument vschemas() {
        Map<String, VSchema> keyspaces = new TreeMap<>(Map.of(database.keyspace(), VSchema.of(vschema.build())));
        if (unsharded.getTablesCount() > 0) {
            keyspaces.put(unshardedName, VSchema.of(unsharded.build()));
        }
        return new VSchemaDocument(keyspaces, new RoutingRules(rules));
    }

    /** By keyspace. */
    Map<String, List<String>> statements() {
        return statements;
    }

    private void run(String keyspace, String sql) {
        statements.computeIfAbsent(keyspace, _ -> new ArrayList<>()).add(sql);
    }

    /** A lookup that is not unique tells rows apart by their primary key. */
    static boolean canLookUp(AdvisedSchema database, ColumnName name) {
        TableSchema table = database.table(name.table());
        Column column = database.column(name.table(), name.column()).orElseThrow();
        return column.typeSizes().stream().allMatch(size -> size <= MAX_LOOKUP_LENGTH)
                && (isUnique(table, column) || (!table.primaryKey().isEmpty() && !column.nullable()));
    }

    /** No vindex agrees with a language's own collation, and none takes ß for s, as a general collation does. */
    static boolean hashesAsCompared(Column column) {
        return !(column.collation() instanceof String collation)
                || collation.endsWith("_bin")
                || (LooseAgreement.of(collation) != null
                        && (collation.startsWith("ascii") || !collation.contains("_general_")));
    }

    static boolean isUnique(TableSchema table, Column column) {
        return table.keys().stream()
                .anyMatch(key -> key.unique()
                        && key.whole()
                        && key.columns().size() == 1
                        && column.isNamed(key.columns().getFirst()));
    }

    private void add(String name, TableSharding placement) {
        Vschema.Table.Builder entry = Vschema.Table.newBuilder();
        if (placement instanceof TableSharding.Unsharded) {
            unsharded.putTables(name, entry.build());
            Stream.of(name, database.keyspace() + "." + name)
                    .forEach(from -> rules.put(from, unshardedName + "." + name));
            return;
        }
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
        // One server compares any text rightly.
        boolean hashable = hashesAsCompared(column);
        Vschema.Vindex.Builder vindex = Vschema.Vindex.newBuilder()
                .setType(unique ? "consistent_lookup_unique" : "consistent_lookup")
                .setOwner(table.name())
                .putParams("table", hashable ? name : unshardedTable(name))
                .putParams("from", from.stream().map(VSchemaWriter::lookupName).collect(Collectors.joining(",")))
                .putParams("to", "keyspace_id");
        if (column.nullable()) {
            vindex.putParams("ignore_nulls", "true");
        }
        vschema.putVindexes(name, vindex.build());
        if (hashable) {
            vschema.putTables(
                    name,
                    Vschema.Table.newBuilder()
                            .addColumnVindexes(hashed(column).toBuilder().setColumn(lookupName(column)))
                            .build());
        } else {
            unsharded.putTables(name, Vschema.Table.getDefaultInstance());
        }
        run(
                hashable ? database.keyspace() : unshardedName,
                "CREATE TABLE %s (%s, keyspace_id VARBINARY(128) NOT NULL, PRIMARY KEY (%s))"
                        .formatted(
                                quoteName(name),
                                from.stream().map(this::definition).collect(Collectors.joining(", ")),
                                from.stream()
                                        .map(part -> quoteName(lookupName(part)))
                                        .collect(Collectors.joining(", "))));
        Vschema.ColumnVindex.Builder binding = Vschema.ColumnVindex.newBuilder().setName(name);
        return (names.size() == 1 ? binding.setColumn(column.name()) : binding.addAllColumns(names)).build();
    }

    /** Vitess writes a lookup table's columns into its queries with no quotes. */
    private static String lookupName(Column column) {
        String name = column.name();
        boolean plain = name.matches("\\w+") && Printer.identifier(name).equals(name) && !column.isNamed("keyspace_id");
        return plain ? name : "of_" + name.replaceAll("\\W", "_");
    }

    private String definition(Column column) {
        String collation = column.collation();
        String text = "";
        if (collation != null) {
            text = database.names(collation) || collation.endsWith("_bin")
                    ? " COLLATE " + collation
                    : " CHARACTER SET " + collation.split("_", 2)[0];
        }
        return quoteName(lookupName(column)) + " " + column.columnType() + text + " NOT NULL";
    }

    /** Each shard's own AUTO_INCREMENT would give the same ids. */
    private Vschema.AutoIncrement sequence(TableSchema table, Column counter) {
        String name = freeName(table.name() + "_seq");
        unsharded.putTables(name, Vschema.Table.newBuilder().setType("sequence").build());
        run(
                unshardedName,
                "CREATE TABLE " + quoteName(name)
                        + " (id INT NOT NULL PRIMARY KEY, next_id BIGINT, cache BIGINT) COMMENT 'vitess_sequence'");
        // Each restart loses the cached ids, and a narrow column has few to lose.
        int cache = List.of("tinyint", "smallint").contains(counter.dataType()) ? 1 : 1000;
        run(
                unshardedName,
                "INSERT INTO %s (id, next_id, cache) VALUES (0, %s, %s)"
                        .formatted(quoteName(name), nextIds.getOrDefault(table.name(), BigInteger.ONE), cache));
        return Vschema.AutoIncrement.newBuilder()
                .setColumn(counter.name())
                .setSequence(unshardedTable(name))
                .build();
    }

    private String unshardedTable(String name) {
        return Printer.identifier(unshardedName) + "." + Printer.identifier(name);
    }

    private String freeName(String wanted) {
        String stem = wanted.replaceAll("\\W", "_").substring(0, Math.min(wanted.length(), MAX_NAME_LENGTH));
        String name = stem;
        for (int n = 2;
                database.schema().tables().containsKey(name)
                        || vschema.containsTables(name)
                        || unsharded.containsTables(name);
                n++) {
            name = stem + n;
        }
        return name;
    }

    private Column column(TableSchema table, String name) {
        return database.column(table.name(), name).orElseThrow();
    }
}
