package org.shardscope.engine.control.workflow;

import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.vindex.ComputedVindex;
import org.shardscope.engine.service.EngineException;

/** What the VSchemas say of where a workflow's rows belong. If that changes, the rows copied so far are misplaced. */
final class RowDestinations {
    private RowDestinations() {}

    static Map<String, String> of(Catalog catalog, Collection<String> keyspaces, Collection<String> tables) {
        Map<String, String> placement = new TreeMap<>();
        for (String keyspace : keyspaces) {
            tables.forEach(table -> placement.put(
                    keyspace + "." + table, describe(catalog.keyspace(keyspace).findTable(table))));
        }
        return placement;
    }

    static void requireUnchanged(Catalog catalog, Blueprint blueprint) {
        of(catalog, blueprint.keyspaces(), blueprint.tables()).forEach((table, now) -> {
            if (!now.equals(blueprint.placement().get(table))) {
                throw new EngineException(
                        "The VSchema no longer places the rows of %s as it did when %s began. Change it back, or cancel the workflow."
                                .formatted(table, blueprint.id()));
            }
        });
    }

    private static String describe(@Nullable Table table) {
        if (table == null) {
            return "nowhere";
        }
        if (table.kind() == Table.Kind.ORDINARY && table.primaryVindex().vindex() instanceof ComputedVindex vindex) {
            return vindex.type()
                    + new TreeMap<>(vindex.params())
                    + table.primaryVindex().columns();
        }
        return table.kind() + " " + Objects.toString(table.rule().pinned(), "");
    }
}
