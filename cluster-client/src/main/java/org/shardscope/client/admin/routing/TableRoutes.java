package org.shardscope.client.admin.routing;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.shardscope.client.topology.TabletType;

/**
 * Routing rules for tables.
 *
 * @param rules {@code keyspace.table} by {@code [keyspace.]table[@type]}. An empty one disables the name, and several,
 *     which no gateway accepts, have commas between them
 */
public record TableRoutes(Map<String, String> rules) {
    public static final TableRoutes NONE = new TableRoutes(Map.of());

    public TableRoutes {
        rules = Collections.unmodifiableMap(new TreeMap<>(rules));
    }

    public static TableRoutes leading(Collection<String> rules, RoutedName destination) {
        Map<String, String> all = new TreeMap<>();
        rules.forEach(rule -> all.put(rule, destination.toString()));
        return new TableRoutes(all);
    }

    /** The names that have a rule, by table. */
    public List<RoutedName> names() {
        return rules.keySet().stream()
                .map(RoutedName::parse)
                .distinct()
                .sorted(Comparator.comparing(RoutedName::table).thenComparing(RoutedName::keyspace))
                .toList();
    }

    /** Empty if no rule applies. */
    public Optional<RoutedName> destination(RoutedName name, TabletType type) {
        return Optional.ofNullable(rules.getOrDefault(name.rule(type), rules.get(name.toString())))
                .map(RoutedName::parse);
    }

    public TableRoutes only(Collection<String> wanted) {
        Map<String, String> kept = new TreeMap<>(rules);
        kept.keySet().retainAll(wanted);
        return new TableRoutes(kept);
    }

    public TableRoutes with(TableRoutes others) {
        Map<String, String> all = new TreeMap<>(rules);
        all.putAll(others.rules);
        return new TableRoutes(all);
    }
}
