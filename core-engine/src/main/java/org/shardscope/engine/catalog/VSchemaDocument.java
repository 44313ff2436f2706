package org.shardscope.engine.catalog;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.schema.Schema;
import vschema.Vschema;

/** The VSchemas of several keyspaces with their routing rules, as offline planning reads them from a file. */
public record VSchemaDocument(Map<String, VSchema> keyspaces, RoutingRules routingRules) {

    /**
     * Reads {@code {"keyspaces": {...}, "routing_rules": {...}}}, or vtexplain's form, which is the keyspaces
     * alone, or else one keyspace's VSchema, which gets the name {@code keyspace}.
     *
     * @throws VSchemaException naming the place of a mistake
     */
    public static VSchemaDocument parse(String json, String keyspace) {
        if (!ProtoJson.hasField(json, "keyspaces", "sharded", "vindexes", "tables")
                && ProtoJson.hasInnerField(json, "sharded", "vindexes", "tables")) {
            return parse("{\"keyspaces\": " + json.substring(json.indexOf('{')) + "}", keyspace);
        }
        if (!ProtoJson.hasField(json, "keyspaces")) {
            return new VSchemaDocument(Map.of(keyspace, VSchema.parse(json)), RoutingRules.NONE);
        }
        Vschema.SrvVSchema.Builder builder = Vschema.SrvVSchema.newBuilder();
        VSchemaPath root = VSchemaPath.root();
        ProtoJson.read(json, builder, root);
        Map<String, VSchema> keyspaces = new TreeMap<>();
        builder.getKeyspacesMap()
                .forEach((name, message) -> keyspaces.put(
                        name, new VSchema(message, root.at("keyspaces").at(name))));
        return new VSchemaDocument(
                Collections.unmodifiableMap(keyspaces),
                RoutingRules.of(builder.getRoutingRules(), root.at("routing_rules")));
    }

    /** The keyspace that an application most likely connects to: the only one, or the only sharded one. */
    public Optional<String> home() {
        List<String> names = keyspaces.entrySet().stream()
                .filter(entry -> keyspaces.size() == 1 || entry.getValue().sharded())
                .map(Map.Entry::getKey)
                .toList();
        return names.size() == 1 ? Optional.of(names.getFirst()) : Optional.empty();
    }

    /** What {@link #parse} reads. A lone keyspace with no rules is written as its plain VSchema. */
    public String toJson() {
        if (keyspaces.size() == 1 && routingRules.targets().isEmpty()) {
            return keyspaces.values().iterator().next().toJson();
        }
        Vschema.SrvVSchema.Builder all = Vschema.SrvVSchema.newBuilder();
        new TreeMap<>(keyspaces).forEach((name, vschema) -> all.putKeyspaces(name, vschema.toProto()));
        if (!routingRules.targets().isEmpty()) {
            all.setRoutingRules(routingRules.toProto());
        }
        return ProtoJson.write(all.build());
    }

    /**
     * The schema of each keyspace, given all the tables of an application that connects to {@code home}. A table that a
     * routing rule sends away keeps its definition at home, as after a move.
     */
    public Map<String, Schema> schemas(Schema all, String home) {
        Map<String, Schema> schemas = new HashMap<>();
        Set<String> away = new HashSet<>();
        keyspaces.forEach((keyspace, vschema) -> {
            if (keyspace.equals(home)) {
                return;
            }
            Set<String> names = new HashSet<>(vschema.tables().keySet());
            away.addAll(names);
            routingRules.targets().values().stream()
                    .filter(target -> target.startsWith(keyspace + "."))
                    .forEach(target -> names.add(target.substring(keyspace.length() + 1)));
            schemas.put(
                    keyspace,
                    Schema.of(
                            names.stream()
                                    .flatMap(name ->
                                            Stream.ofNullable(all.tables().get(name)))
                                    .toList(),
                            List.of()));
        });
        away.removeIf(name -> !all.tables().containsKey(name)
                || routingRules.redirects(home, name)
                || keyspaces.getOrDefault(home, VSchema.UNSHARDED).tables().containsKey(name));
        schemas.put(
                home,
                away.isEmpty()
                        ? all
                        : new Schema(Maps.filterKeys(all.tables(), name -> !away.contains(name)), all.views()));
        return schemas;
    }

    /** A catalog with no server behind it, where each sharded keyspace has {@code shardCount} even shards. */
    public Catalog toCatalog(ServerKind server, int shardCount, Map<String, Schema> schemas) {
        List<Keyspace> all = new ArrayList<>();
        keyspaces.forEach((name, vschema) ->
                all.add(new Keyspace(name, vschema, Keyspace.shardNames(vschema, shardCount), schemas.get(name))));
        return new Catalog(server, all, routingRules);
    }
}
