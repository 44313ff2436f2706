package org.shardscope.engine.catalog.schema;

import java.util.Collection;
import java.util.Map;
import java.util.stream.Collectors;

/** The tables and views of a keyspace, by name. */
public record Schema(Map<String, TableSchema> tables, Map<String, ViewSchema> views) {
    public Schema {
        tables = Map.copyOf(tables);
        views = Map.copyOf(views);
    }

    public static Schema of(Collection<TableSchema> tables, Collection<ViewSchema> views) {
        return new Schema(
                tables.stream().collect(Collectors.toMap(TableSchema::name, table -> table)),
                views.stream().collect(Collectors.toMap(ViewSchema::name, view -> view)));
    }
}
