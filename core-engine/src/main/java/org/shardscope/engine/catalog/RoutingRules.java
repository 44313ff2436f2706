package org.shardscope.engine.catalog;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.topology.TabletType;
import vschema.Vschema;

/**
 * Names that stand for other tables.
 *
 * @param targets {@code keyspace.table} by {@code [keyspace.]table[@type]}; an empty target disables the name
 */
public record RoutingRules(Map<String, String> targets) {
    public static final RoutingRules NONE = new RoutingRules(Map.of());

    /** Reads {@code {"rules": [...]}}. */
    public static RoutingRules parse(String json) {
        Vschema.RoutingRules.Builder builder = Vschema.RoutingRules.newBuilder();
        VSchemaPath root = VSchemaPath.root();
        ProtoJson.read(json, builder, root);
        return of(builder.build(), root);
    }

    public static RoutingRules of(Vschema.RoutingRules message) {
        return of(message, VSchemaPath.root());
    }

    static RoutingRules of(Vschema.RoutingRules message, VSchemaPath place) {
        Map<String, String> targets = new LinkedHashMap<>();
        for (Vschema.RoutingRule rule : message.getRulesList()) {
            VSchemaPath at = place.at("rules").at(targets.size());
            if (rule.getToTablesCount() > 1 || !rule.getToTablesList().stream().allMatch(to -> to.contains("."))) {
                throw at.at("to_tables").mistake("give at most one table, as keyspace.table");
            }
            if (targets.put(rule.getFromTable(), String.join("", rule.getToTablesList())) != null) {
                throw at.mistake("'%s' already has a rule".formatted(rule.getFromTable()));
            }
        }
        return new RoutingRules(Collections.unmodifiableMap(targets));
    }

    public Vschema.RoutingRules toProto() {
        Vschema.RoutingRules.Builder rules = Vschema.RoutingRules.newBuilder();
        targets.forEach((from, to) ->
                rules.addRulesBuilder().setFromTable(from).addAllToTables(to.isEmpty() ? List.of() : List.of(to)));
        return rules.build();
    }

    public String toJson() {
        return ProtoJson.write(toProto());
    }

    /** Whether statements that name this table reach another. */
    public boolean redirects(String keyspace, String table) {
        String target = targetOf(keyspace, table, TabletType.PRIMARY);
        return target != null && !target.equals(keyspace + "." + table);
    }

    @Nullable
    String targetOf(@Nullable String keyspace, String table, TabletType type) {
        if (targets.isEmpty()) {
            return null;
        }
        String name = keyspace == null ? table : keyspace + "." + table;
        return targets.getOrDefault(name + "@" + type.lowerCase(), targets.get(name));
    }
}
