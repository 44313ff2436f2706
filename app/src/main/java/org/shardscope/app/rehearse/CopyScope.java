package org.shardscope.app.rehearse;

import com.google.common.collect.Maps;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.shardscope.client.admin.routing.RoutedName;
import org.shardscope.engine.catalog.RoutingRules;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.catalog.VSchemaDocument;
import vschema.Vschema;

/**
 * What a keyspace needs of the others in order to work: its sequences, lookup tables and reference sources, the tables
 * that routing rules put in the place of its own, and what those need in turn.
 */
final class CopyScope {
    private final String home;
    private final Map<String, Vschema.Keyspace> all;
    private final RoutingRules rules;
    private final Set<RoutedName> needed = new LinkedHashSet<>();
    private final Set<RoutedName> ownedLookups = new HashSet<>();

    CopyScope(String home, Map<String, Vschema.Keyspace> all, RoutingRules rules) {
        this.home = home;
        this.all = new TreeMap<>(all);
        this.rules = rules;
        vschema(home).getTablesMap().keySet().forEach(table -> need(new RoutedName(home, table)));
        rules.targets().forEach((from, to) -> {
            if (from.startsWith(home + ".") && !to.isEmpty()) {
                need(RoutedName.parse(to));
            }
        });
    }

    private void need(RoutedName table) {
        if (!all.containsKey(table.keyspace()) || !needed.add(table)) {
            return;
        }
        Vschema.Table entry = entry(table);
        Stream.of(entry.getAutoIncrement().getSequence(), entry.getSource())
                .filter(name -> !name.isEmpty())
                .forEach(name -> need(resolve(name, table)));
        for (Vschema.ColumnVindex use : entry.getColumnVindexesList()) {
            Vschema.Vindex vindex =
                    vschema(table.keyspace()).getVindexesOrDefault(use.getName(), Vschema.Vindex.getDefaultInstance());
            if (vindex.containsParams("table")) {
                RoutedName lookup = resolve(vindex.getParamsOrThrow("table"), table);
                need(lookup);
                if (!vindex.getOwner().isEmpty()) {
                    need(new RoutedName(table.keyspace(), vindex.getOwner()));
                    if (!vindex.getParamsOrDefault("write_only", "").equals("true")) {
                        ownedLookups.add(lookup);
                    }
                }
            }
        }
    }

    /** A name without a keyspace may be any keyspace's, and a routing rule may send any name elsewhere. */
    private RoutedName resolve(String text, RoutedName user) {
        RoutedName name = RoutedName.parse(text);
        String routed = rules.targets().getOrDefault(text.replace("`", ""), "");
        if (!routed.isEmpty()) {
            return RoutedName.parse(routed);
        }
        return !name.keyspace().isEmpty()
                ? name
                : Stream.concat(Stream.of(user.keyspace()), all.keySet().stream())
                        .map(keyspace -> new RoutedName(keyspace, name.table()))
                        .filter(found -> vschema(found.keyspace()).containsTables(name.table()) && !isCopy(found))
                        .findFirst()
                        .orElse(new RoutedName(user.keyspace(), name.table()));
    }

    private Vschema.Keyspace vschema(String keyspace) {
        return all.getOrDefault(keyspace, Vschema.Keyspace.getDefaultInstance());
    }

    private Vschema.Table entry(RoutedName table) {
        return vschema(table.keyspace()).getTablesOrDefault(table.table(), Vschema.Table.getDefaultInstance());
    }

    private boolean isCopy(RoutedName table) {
        return !entry(table).getSource().isEmpty();
    }

    /** With the keyspace itself first. */
    List<String> keyspaces() {
        return Stream.concat(Stream.of(home), needed.stream().map(RoutedName::keyspace))
                .distinct()
                .toList();
    }

    boolean includes(RoutedName table) {
        return table.keyspace().equals(home) || needed.contains(table);
    }

    boolean isOwnedLookup(RoutedName table) {
        return ownedLookups.contains(table);
    }

    /** Whether every shard has all its rows. */
    boolean isReference(RoutedName table) {
        return entry(table).getType().equals("reference");
    }

    /** False if its rows follow from another table's, or no statement reaches them. */
    boolean hasOwnRows(RoutedName table) {
        String name = table.keyspace() + "." + table.table();
        return !isOwnedLookup(table)
                && !isCopy(table)
                && rules.targets().getOrDefault(name, name).equals(name);
    }

    /** The keyspace's whole, and of the others what is needed. */
    VSchemaDocument vschemas() {
        Map<String, VSchema> kept = new TreeMap<>();
        for (String keyspace : keyspaces()) {
            Vschema.Keyspace.Builder part = vschema(keyspace).toBuilder();
            if (!keyspace.equals(home)) {
                part.clearTables().clearVindexes();
                vschema(keyspace).getTablesMap().forEach((table, entry) -> {
                    if (needed.contains(new RoutedName(keyspace, table))) {
                        part.putTables(table, entry);
                        entry.getColumnVindexesList()
                                .forEach(use -> part.putVindexes(
                                        use.getName(), vschema(keyspace).getVindexesOrThrow(use.getName())));
                    }
                });
            }
            kept.put(keyspace, VSchema.of(part.build()));
        }
        return new VSchemaDocument(kept, new RoutingRules(Map.copyOf(Maps.filterEntries(rules.targets(), rule -> {
            String from = RoutedName.parse(rule.getKey()).keyspace();
            return rule.getValue().isEmpty()
                    ? from.equals(home)
                    : (from.isEmpty() || kept.containsKey(from)) && includes(RoutedName.parse(rule.getValue()));
        }))));
    }
}
