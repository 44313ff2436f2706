package org.shardscope.engine.catalog;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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

    /** A catalog with no server behind it, where each sharded keyspace has {@code shardCount} even shards. */
    public Catalog toCatalog(ServerKind server, int shardCount, Map<String, Schema> schemas) {
        List<Keyspace> all = new ArrayList<>();
        keyspaces.forEach((name, vschema) ->
                all.add(new Keyspace(name, vschema, Keyspace.shardNames(vschema, shardCount), schemas.get(name))));
        return new Catalog(server, all, routingRules);
    }
}
