package org.shardscope.app.catalog;

import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.Vtctld;
import org.shardscope.client.admin.Admin;
import org.shardscope.client.admin.schema.TableDefinition;
import org.shardscope.client.sql.ServerIdentity;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.Topology;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.RoutingRules;
import org.shardscope.engine.catalog.schema.Schema;
import org.shardscope.engine.catalog.schema.SchemaScript;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.catalog.schema.ViewSchema;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.value.SqlError;

/**
 * A cluster's VSchemas, serving shards and table definitions at one moment, read from vtctld for offline planning.
 *
 * @param leftOut why the catalog lacks a keyspace or a {@code keyspace.table} that the cluster has
 */
public record ClusterCatalog(Catalog catalog, Topology topology, Map<String, String> leftOut) {
    private static final System.Logger LOG = System.getLogger(ClusterCatalog.class.getName());

    /** With the definition of every table. */
    public static ClusterCatalog read(ClusterClient client) throws ClusterException {
        return read(client, Optional.empty());
    }

    /** With the definitions of only the tables of these names, which is quick however many there are. */
    public static ClusterCatalog read(ClusterClient client, Set<String> tables) throws ClusterException {
        return read(client, Optional.of(tables));
    }

    private static ClusterCatalog read(ClusterClient client, Optional<Set<String>> tables) throws ClusterException {
        Admin admin = new Admin(client);
        Topology topology = client.topology();
        Dialect dialect = dialect(client);
        boolean local = client.capabilities().plansBeyondVitess();
        List<Keyspace> keyspaces = new ArrayList<>();
        Map<String, String> leftOut = new HashMap<>();
        for (var keyspace : topology.keyspaces()) {
            String name = keyspace.name();
            List<Shard> shards = keyspace.servingShards();

            try {
                UsableVSchema usable = UsableVSchema.of(admin.vschemas().get(name), local);
                usable.leftOut().forEach((table, reason) -> leftOut.put(name + "." + table, reason));
                Keyspace bare = new Keyspace(
                        name, usable.vschema(), shards.stream().map(Shard::name).toList(), null);
                keyspaces.add(bare.withSchema(schema(definitions(admin, shards, tables), dialect)));
            } catch (IllegalArgumentException e) {
                leftOut.put(name, String.valueOf(e.getMessage()));
            }
        }
        ServerKind server = dialect.isMariaDb() ? ServerKind.MARIADB : ServerKind.MYSQL;
        RoutingRules rules =
                Vtctld.ifOffered(admin.routing()::read).map(RoutingRules::of).orElse(RoutingRules.NONE);
        return new ClusterCatalog(new Catalog(server, keyspaces, rules), topology, Map.copyOf(leftOut));
    }

    private static Dialect dialect(ClusterClient client) throws ClusterException {
        try (SqlSession session = client.openSession("")) {
            return ServerIdentity.of(session).isMariaDb() ? Dialect.MARIADB : Dialect.MYSQL;
        }
    }

    /** From the first primary that answers. With none, the tables' types are unknown, which planning allows. */
    private static List<TableDefinition> definitions(Admin admin, List<Shard> shards, Optional<Set<String>> tables) {
        if (tables.filter(Set::isEmpty).isPresent()) {
            return List.of();
        }
        for (Tablet primary : shards.stream()
                .flatMap(shard -> shard.primary().stream())
                .limit(2)
                .toList()) {

            try {
                return admin.schemas().definitions(primary, tables.orElse(Set.of()));
            } catch (ClusterException e) {
                LOG.log(Level.DEBUG, "No schema from " + primary.alias(), e);
            }
        }
        return List.of();
    }

    private static Schema schema(List<TableDefinition> definitions, Dialect dialect) {
        Map<String, TableSchema> tables = new HashMap<>();
        Map<String, ViewSchema> views = new HashMap<>();
        for (TableDefinition definition : definitions) {
            try {
                Schema one = SchemaScript.parse(definition.definition(), dialect);
                tables.putAll(one.tables());
                views.putAll(one.views());
            } catch (SqlError e) {
                LOG.log(Level.DEBUG, "The types of " + definition.name() + " stay unknown", e);
            }
        }
        return new Schema(tables, views);
    }
}
