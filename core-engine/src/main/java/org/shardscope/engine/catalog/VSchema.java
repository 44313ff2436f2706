package org.shardscope.engine.catalog;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.catalog.vindex.Vindex;
import vschema.Vschema;

/** How one keyspace spreads its tables over shards, in Vitess's format. Every factory throws {@link VSchemaException}. */
public final class VSchema {
    public static final VSchema UNSHARDED = of(Vschema.Keyspace.getDefaultInstance());

    private final Vschema.Keyspace message;
    private final VSchemaPath place;
    private final Map<String, Vindex> vindexes = new TreeMap<>();
    private final Map<String, TableRule> tables = new TreeMap<>();

    VSchema(Vschema.Keyspace message, VSchemaPath place) {
        this.message = message;
        this.place = place;
        message.getVindexesMap()
                .forEach((name, entry) -> vindexes.put(
                        name,
                        new VindexFactory(name, entry, place.at("vindexes").at(name)).create()));
        message.getTablesMap()
                .forEach((name, entry) -> tables.put(
                        name,
                        new TableRuleFactory(name, entry, place.at("tables").at(name)).create(sharded(), vindexes)));
        if (!sharded() && message.getTablesMap().values().stream().anyMatch(t -> t.getColumnVindexesCount() > 0)) {
            throw place.mistake("tables have column_vindexes, but \"sharded\": true is missing");
        }
    }

    /** Reads JSON with snake_case or lowerCamelCase field names. */
    public static VSchema parse(String json) {
        Vschema.Keyspace.Builder builder = Vschema.Keyspace.newBuilder();
        VSchemaPath root = VSchemaPath.root();
        ProtoJson.read(json, builder, root);
        return new VSchema(builder.build(), root).requireLookupTables();
    }

    public static VSchema of(Vschema.Keyspace message) {
        return new VSchema(message, VSchemaPath.root()).requireLookupTables();
    }

    /** Planning alone can do without a lookup's table, but running cannot. */
    private VSchema requireLookupTables() {
        for (Vindex vindex : vindexes.values()) {
            if (vindex instanceof LookupVindex lookup) {
                VSchemaPath at = place.at("vindexes").at(lookup.name());
                if (lookup.params().isEmpty()) {
                    throw at.mistake("a lookup vindex needs the params table, from and to");
                }
                if (lookup.owner() != null && !tables.containsKey(lookup.owner())) {
                    throw at.at("owner").unknown("table", lookup.owner(), tables.keySet());
                }
            }
        }
        return this;
    }

    public boolean sharded() {
        return message.getSharded();
    }

    /** Whether a bare table name must not be looked up here when no keyspace is selected. */
    public boolean requiresExplicitRouting() {
        return message.getRequireExplicitRouting();
    }

    /** Sorted by name. */
    public Map<String, Vindex> vindexes() {
        return Collections.unmodifiableMap(vindexes);
    }

    /** Sorted by name. */
    public Map<String, TableRule> tables() {
        return Collections.unmodifiableMap(tables);
    }

    VSchemaPath place() {
        return place;
    }

    /** As the vtctld calls carry it. */
    public Vschema.Keyspace toProto() {
        return message;
    }

    public String toJson() {
        return ProtoJson.write(message);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof VSchema vschema && message.equals(vschema.message);
    }

    @Override
    public int hashCode() {
        return message.hashCode();
    }
}
