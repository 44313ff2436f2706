package org.shardscope.app.schema.diagram;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.client.admin.schema.VSchemas;
import org.shardscope.engine.sql.ColumnSpec;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.ForeignKey;
import org.shardscope.engine.sql.TableKey;
import vschema.Vschema;

/** A keyspace's tables, the relations between them, and the groups in which their rows lie together. */
final class KeyspaceMap {
    enum Reach {
        /** The rows that it joins lie on one shard. */
        LOCAL,
        CROSSING,
        /** From a column to the table of its lookup vindex. */
        LOOKUP
    }

    /** {@code declared} by a foreign key or the VSchema, and else only suggested by the column's name. */
    record Relation(String table, List<String> columns, String parent, Reach reach, boolean declared) {}

    record TableGroup(String title, List<String> tables) {}

    private final Map<String, CreateTable> tables;
    private final Vschema.Keyspace vschema;
    private final Set<String> lookups = new HashSet<>();
    /** For each sharded table, those whose rows its sharding key keeps with its own. */
    private final Map<String, Set<String>> families = new HashMap<>();

    private final List<Relation> relations = new ArrayList<>();

    private record Reference(
            String table, List<String> columns, String parent, List<String> parentColumns, boolean declared) {}

    KeyspaceMap(Map<String, CreateTable> tables, Vschema.Keyspace vschema, String keyspace) {
        this.tables = tables;
        this.vschema = vschema;
        tables.keySet().forEach(table -> findLookups(table, keyspace));
        List<Reference> references = tables.keySet().stream()
                .filter(table -> !lookups.contains(table))
                .flatMap(this::referencesOf)
                .toList();
        Map<List<Object>, String> firstWithKey = new HashMap<>();
        for (String table : tables.keySet()) {
            if (!shardingKey(table).isEmpty() && !lookups.contains(table)) {
                families.put(table, new TreeSet<>(Set.of(table)));
                if (!shardingKey(table).equals(List.of("id"))) {
                    unite(
                            table,
                            firstWithKey.computeIfAbsent(List.of(shardingKey(table), function(table)), _ -> table));
                }
            }
        }
        references.stream()
                .filter(this::pairsShardingKeys)
                .forEach(reference -> unite(reference.table(), reference.parent()));
        references.forEach(reference -> relations.add(new Relation(
                reference.table(),
                reference.columns(),
                reference.parent(),
                staysOnShard(reference) ? Reach.LOCAL : Reach.CROSSING,
                reference.declared())));
    }

    private Vschema.Table rule(String table) {
        return vschema.getTablesOrDefault(table, Vschema.Table.getDefaultInstance());
    }

    private static List<String> columnsOf(Vschema.ColumnVindex vindex) {
        return lower(VSchemas.columnsOf(vindex));
    }

    private static List<String> lower(List<String> names) {
        return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    }

    private Vschema.Vindex vindex(Vschema.ColumnVindex use) {
        return vschema.getVindexesOrDefault(use.getName(), Vschema.Vindex.getDefaultInstance());
    }

    /** In lower case, and empty unless the table is spread over shards. */
    List<String> shardingKey(String table) {
        return vschema.getSharded() && rule(table).getColumnVindexesCount() > 0
                ? columnsOf(rule(table).getColumnVindexes(0))
                : List.of();
    }

    private Vschema.Vindex function(String table) {
        return vindex(rule(table).getColumnVindexes(0));
    }

    List<String> primaryKey(String table) {
        return definition(table).keys().stream()
                .filter(TableKey::primary)
                .flatMap(key -> lower(key.columns()).stream())
                .toList();
    }

    CreateTable definition(String table) {
        return requireNonNull(tables.get(table));
    }

    /** A lookup table of another keyspace keeps that keyspace in its name, and so has no card. */
    private void findLookups(String table, String keyspace) {
        for (Vschema.ColumnVindex use : rule(table).getColumnVindexesList()) {
            String named = vindex(use).getParamsOrDefault("table", "").replace("`", "");
            String lookup = named.startsWith(keyspace + ".") ? named.substring(keyspace.length() + 1) : named;
            if (!lookup.isEmpty()) {
                lookups.add(lookup);
                relations.add(new Relation(table, columnsOf(use), lookup, Reach.LOOKUP, true));
            }
        }
    }

    /** Sharded schemas seldom declare their foreign keys, so customer_id is taken to refer to a table of customers. */
    private Stream<Reference> referencesOf(String table) {
        List<Reference> found = new ArrayList<>();
        for (ForeignKey key : definition(table).foreignKeys()) {
            if (key.parent().schema() == null && tables.containsKey(key.parentTable())) {
                found.add(new Reference(
                        table, lower(key.columns()), key.parentTable(), lower(key.parentColumns()), true));
            }
        }
        for (String column :
                lower(definition(table).columns().stream().map(ColumnSpec::name).toList())) {
            if (column.endsWith("_id")
                    && found.stream().noneMatch(known -> known.columns().contains(column))) {
                String noun = column.substring(0, column.length() - "_id".length());
                Stream.of(noun, noun + "s", noun + "es", noun.replaceFirst("y$", "ies"))
                        .filter(parent ->
                                !parent.equals(table) && tables.containsKey(parent) && !lookups.contains(parent))
                        .flatMap(parent -> primaryKey(parent).stream()
                                .filter(key -> key.equals("id") || key.equals(column))
                                .map(key -> new Reference(table, List.of(column), parent, List.of(key), false)))
                        .findFirst()
                        .ifPresent(found::add);
            }
        }
        return found.stream();
    }

    private boolean pairsShardingKeys(Reference reference) {
        List<String> key = shardingKey(reference.table());
        return families.containsKey(reference.table())
                && families.containsKey(reference.parent())
                && function(reference.table()).equals(function(reference.parent()))
                && reference.columns().containsAll(key)
                && key.stream()
                        .map(column -> reference
                                .parentColumns()
                                .get(reference.columns().indexOf(column)))
                        .toList()
                        .equals(shardingKey(reference.parent()));
    }

    private void unite(String one, String other) {
        Set<String> both = requireNonNull(families.get(one));
        both.addAll(requireNonNull(families.get(other)));
        both.forEach(table -> families.put(table, both));
    }

    /** An order's line refers to the order by its id, and lies with it because both carry the customer's. */
    private boolean staysOnShard(Reference reference) {
        Vschema.Table child = rule(reference.table());
        Vschema.Table parent = rule(reference.parent());
        return !vschema.getSharded()
                || parent.getType().equals("reference")
                || (!parent.getPinned().isEmpty() && parent.getPinned().equals(child.getPinned()))
                || pairsShardingKeys(reference)
                || (!reference.table().equals(reference.parent())
                        && families.getOrDefault(reference.table(), Set.of()).contains(reference.parent())
                        && !reference.parentColumns().containsAll(shardingKey(reference.parent())));
    }

    List<Relation> relations() {
        return relations;
    }

    /** The tables whose names hold the text, and those that they are related to. */
    Set<String> around(String text) {
        Set<String> found = tables.keySet().stream()
                .filter(name -> name.toLowerCase(Locale.ROOT).contains(text.toLowerCase(Locale.ROOT)))
                .collect(toSet());
        Set<String> all = new TreeSet<>(found);
        relations.stream()
                .filter(relation -> found.contains(relation.table()) || found.contains(relation.parent()))
                .forEach(relation -> all.addAll(List.of(relation.table(), relation.parent())));
        all.retainAll(tables.keySet());
        return all;
    }

    /** Those that lie together come first, and in each group the tables that most others refer to. */
    List<TableGroup> groups(Set<String> shown) {
        Map<String, Long> children =
                relations.stream().collect(Collectors.groupingBy(Relation::parent, Collectors.counting()));
        Map<List<Object>, List<String>> grouped = shown.stream()
                .sorted(Comparator.comparing((String table) -> -children.getOrDefault(table, 0L))
                        .thenComparing(table -> table))
                .collect(Collectors.groupingBy(
                        table -> List.of(title(table), family(table).size() > 1 ? family(table) : Set.of()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        return grouped.values().stream()
                .map(members -> new TableGroup(title(members.getFirst()), members))
                .sorted(Comparator.comparing((TableGroup group) ->
                                family(group.tables().getFirst()).size() <= 1)
                        .thenComparing(group -> -group.tables().size()))
                .toList();
    }

    private Set<String> family(String table) {
        return families.getOrDefault(table, Set.of());
    }

    private String title(String table) {
        if (family(table).size() > 1) {
            String key = family(table).stream()
                    .map(member -> String.join(", ", shardingKey(member)))
                    .max(Comparator.comparing(name -> !name.equals("id")))
                    .orElseThrow();
            return "Together by " + key + " (" + function(table).getType() + ")";
        }
        if (lookups.contains(table)) {
            return "Lookups";
        }
        if (rule(table).getType().equals("sequence")) {
            return "Sequences";
        }
        if (!vschema.getSharded()) {
            return "Tables";
        }
        return families.containsKey(table)
                ? "Each by its own key"
                : rule(table).getType().equals("reference")
                        ? "On every shard"
                        : rule(table).getPinned().isEmpty() ? "Not in the VSchema" : "Pinned to a shard";
    }
}
