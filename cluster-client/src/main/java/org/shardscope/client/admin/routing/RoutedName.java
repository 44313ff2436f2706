package org.shardscope.client.admin.routing;

import java.util.List;
import java.util.Locale;
import org.shardscope.client.topology.TabletType;

/**
 * A table's name as a query may give it.
 *
 * @param keyspace empty for a client that has no default keyspace and names none
 */
public record RoutedName(String keyspace, String table) {
    /** The tablets that take queries. */
    public static final List<TabletType> TRAFFIC = List.of(TabletType.PRIMARY, TabletType.REPLICA, TabletType.RDONLY);

    /** Reads {@code [keyspace.]table[@type]}, without the type. */
    public static RoutedName parse(String text) {
        String name = text.replace("`", "").replaceFirst("@(replica|rdonly)$", "");
        int dot = name.indexOf('.');
        return new RoutedName(name.substring(0, Math.max(dot, 0)), name.substring(dot + 1));
    }

    /** The left side of the rule for this type. The primary's rule also serves a type that has none. */
    public String rule(TabletType type) {
        return type == TabletType.PRIMARY
                ? toString()
                : this + "@" + type.name().toLowerCase(Locale.ROOT);
    }

    public List<String> rules() {
        return TRAFFIC.stream().map(this::rule).toList();
    }

    @Override
    public String toString() {
        return keyspace.isEmpty() ? table : keyspace + "." + table;
    }
}
