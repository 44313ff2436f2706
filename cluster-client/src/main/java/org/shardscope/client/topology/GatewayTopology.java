package org.shardscope.client.topology;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlResult;
import org.shardscope.client.sql.SqlSession;

/** Reads a cluster's topology from vtgate, which lists only the tablets that it watches, and none of their ports. */
public final class GatewayTopology {
    private static final int KEYSPACE = 1;
    private static final int SHARD = 2;
    private static final int TYPE = 3;
    private static final int ALIAS = 5;

    private GatewayTopology() {}

    public static Topology read(SqlSession session) throws SqlFailure {
        Set<String> serving = Set.copyOf(session.query("SHOW VITESS_SHARDS").column(0));
        Map<String, List<Tablet>> tabletsByShard = new HashMap<>();
        serving.forEach(shard -> tabletsByShard.put(shard, new ArrayList<>()));
        SqlResult.Rows listed = session.query("SHOW VITESS_TABLETS");
        List<String> keyspaceNames = listed.column(KEYSPACE);
        List<String> shardNames = listed.column(SHARD);
        List<String> types = listed.column(TYPE);
        List<String> aliases = listed.column(ALIAS);
        for (int row = 0; row < aliases.size(); row++) {
            tabletsByShard
                    .computeIfAbsent(keyspaceNames.get(row) + "/" + shardNames.get(row), _ -> new ArrayList<>())
                    .add(new Tablet(aliases.get(row), TabletType.named(types.get(row)), Optional.empty()));
        }
        Map<String, List<Shard>> shardsByKeyspace = new TreeMap<>();
        new TreeMap<>(tabletsByShard).forEach((id, tablets) -> {
            String[] parts = id.split("/", 2);
            tablets.sort(Comparator.comparing(Tablet::alias));
            shardsByKeyspace
                    .computeIfAbsent(parts[0], _ -> new ArrayList<>())
                    .add(new Shard(parts[0], parts[1], serving.contains(id), tablets));
        });
        return new Topology(shardsByKeyspace.entrySet().stream()
                .map(keyspace -> new Keyspace(keyspace.getKey(), keyspace.getValue()))
                .toList());
    }
}
