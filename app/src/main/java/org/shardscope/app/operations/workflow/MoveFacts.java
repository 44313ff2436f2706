package org.shardscope.app.operations.workflow;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.shardscope.client.Capabilities;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.Admin;
import org.shardscope.client.admin.routing.RoutedName;
import org.shardscope.client.admin.routing.TableRoutes;
import org.shardscope.client.admin.schema.TableDefinition;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Topology;
import vschema.Vschema;

/**
 * What the cluster says that bears on a table move.
 *
 * @param definitions the CREATE statements of the source's tables, by name
 * @param onTarget those to be moved that the target has already
 * @param filled those of them that have rows there
 * @param namesAtHome the tables of the keyspace where sequences would go
 */
record MoveFacts(
        Capabilities cluster,
        Map<String, Vschema.Keyspace> vschemas,
        TableRoutes routes,
        Map<String, String> definitions,
        Set<String> onTarget,
        Set<String> filled,
        Set<String> namesAtHome) {

    /** Blocks. */
    static MoveFacts read(Admin admin, Topology topology, MoveWish wish) throws ClusterException {
        Set<String> onTarget = new TreeSet<>();
        Set<String> filled = new TreeSet<>();
        List<Shard> targets = topology.requireKeyspace(wish.target()).servingShards();
        for (var present : admin.tableMoves().tablesOn(targets, wish.tables()).entrySet()) {
            for (String table : present.getValue()) {
                onTarget.add(table);
                if (hasRows(admin, present.getKey(), table)) {
                    filled.add(table);
                }
            }
        }
        Map<String, String> definitions = new HashMap<>();
        admin.schemas()
                .baseTables(topology.requireKeyspace(wish.source()))
                .forEach(table -> definitions.put(table.name(), table.definition()));
        Set<String> namesAtHome = new HashSet<>();
        if (wish.sequenceHome().equals(wish.source())) {
            namesAtHome.addAll(definitions.keySet());
        } else if (!wish.sequenceHome().isEmpty()) {
            admin.schemas().baseTables(topology.requireKeyspace(wish.sequenceHome())).stream()
                    .map(TableDefinition::name)
                    .forEach(namesAtHome::add);
        }
        return new MoveFacts(
                admin.client().capabilities(),
                admin.vschemas().all(),
                admin.routing().routes(),
                definitions,
                onTarget,
                filled,
                namesAtHome);
    }

    /** A session on one shard passes by the routing rules. */
    private static boolean hasRows(Admin admin, Shard shard, String table) throws ClusterException {
        try (SqlSession session = admin.client().openSession(shard.keyspace() + ":" + shard.name())) {
            return session.query("SELECT 1 FROM " + SqlSession.quoteName(table) + " LIMIT 1")
                            .total()
                    > 0;
        } catch (ClusterException e) {
            throw new ClusterException(
                    "%s exists already, and cannot be read to see whether it is empty. %s"
                            .formatted(new RoutedName(shard.keyspace(), table), e.getMessage()),
                    e);
        }
    }

    Vschema.Keyspace vschema(String keyspace) {
        return vschemas.getOrDefault(keyspace, Vschema.Keyspace.getDefaultInstance());
    }
}
