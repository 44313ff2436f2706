package org.shardscope.client.admin.activity;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.shardscope.client.ClusterException;
import org.shardscope.client.net.Address;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.WatchQuery;

/** Finds a plain server's replicas by asking it. */
final class ReplicaFinder {
    private static final int SYNTAX_ERROR = 1064;

    private ReplicaFinder() {}

    static List<ServerRoute> find(ServerChannel primary, ServerFacts facts, Address source, Set<Limitation> limitations)
            throws ClusterException {
        List<ServerRoute> routes = new ArrayList<>();
        for (List<String> replica : listed(primary, facts)) {
            String host = replica.get(1).isEmpty() ? onlyClient(primary) : replica.get(1);
            // Loopback is the primary's own machine.
            String reachable =
                    host.equals("localhost") || host.equals("::1") || host.startsWith("127.") ? source.host() : host;
            try {
                Address address = Address.parse(new Address(reachable, Integer.parseInt(replica.get(2))).toString(), 0);
                routes.add(new ServerRoute(
                        new ServerPlace("", "", address.toString()), ServerRoute.Way.REPLICA, replica.get(0)));
            } catch (IllegalArgumentException _) {
                limitations.add(Limitation.REPLICA_UNNAMED);
            }
        }
        if (routes.removeIf(route -> route.place().name().equals(source.toString()))) {
            limitations.add(Limitation.REPLICA_UNNAMED);
        }
        return routes;
    }

    private static List<List<String>> listed(ServerChannel primary, ServerFacts facts) throws ClusterException {
        try {
            return primary.read(facts.mariaDb() ? WatchQuery.CLASSIC_REPLICAS : WatchQuery.REPLICAS);
        } catch (SqlFailure e) {
            if (e.code() != SYNTAX_ERROR) {
                throw e;
            }
            return primary.read(WatchQuery.CLASSIC_REPLICAS);
        }
    }

    /** MySQL lists no host unless the replica has report_host. If all come from one machine, it is that. */
    private static String onlyClient(ServerChannel primary) throws ClusterException {
        Set<String> hosts = primary.read(WatchQuery.REPLICA_CLIENTS).stream()
                .map(row -> row.getFirst().replaceFirst(":\\d+$", ""))
                .collect(Collectors.toSet());
        return hosts.size() == 1 ? hosts.iterator().next() : "";
    }
}
