package org.shardscope.client.admin.schema;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/**
 * How the schemas of a keyspace's shards differ. vtctld leaves each shard's own AUTO_INCREMENT counter out of them.
 *
 * @param compared the shards whose schema was read
 * @param unread why each of the others could not be
 * @param tables every table and view, in name order
 */
public record Drift(List<String> compared, Map<String, String> unread, List<Table> tables) {

    /**
     * One table's definitions.
     *
     * @param variants the most common first
     */
    public record Table(String name, List<Variant> variants) {
        public boolean differs() {
            return variants.size() > 1;
        }
    }

    /**
     * The shards that agree on a table.
     *
     * @param definition empty where the table is missing
     */
    public record Variant(Optional<String> definition, List<String> shards) {}

    static Drift of(Map<String, List<TableDefinition>> byShard, Map<String, String> unread) {
        Map<String, Map<String, String>> definitions = new LinkedHashMap<>();
        TreeSet<String> names = new TreeSet<>();
        byShard.forEach((shard, tables) -> {
            Map<String, String> own = new LinkedHashMap<>();
            tables.forEach(table -> own.put(table.name(), table.definition()));
            definitions.put(shard, own);
            names.addAll(own.keySet());
        });
        return new Drift(
                List.copyOf(byShard.keySet()),
                unread,
                names.stream().map(name -> table(name, definitions)).toList());
    }

    private static Table table(String name, Map<String, Map<String, String>> definitions) {
        Map<Optional<String>, List<String>> shards = new LinkedHashMap<>();
        definitions.forEach(
                (shard, own) -> shards.computeIfAbsent(Optional.ofNullable(own.get(name)), _ -> new ArrayList<>())
                        .add(shard));
        return new Table(
                name,
                shards.entrySet().stream()
                        .map(variant -> new Variant(variant.getKey(), List.copyOf(variant.getValue())))
                        .sorted(Comparator.comparing(
                                        (Variant variant) -> -variant.shards().size())
                                .thenComparing(variant -> variant.definition().isEmpty()))
                        .toList());
    }

    public List<Table> differing() {
        return tables.stream().filter(Table::differs).toList();
    }
}
