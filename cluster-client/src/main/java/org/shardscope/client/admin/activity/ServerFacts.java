package org.shardscope.client.admin.activity;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.shardscope.client.ClusterException;
import org.shardscope.client.net.ConnectFailure;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.WatchQuery;

/** What a server has switched on, and lets this account read. */
record ServerFacts(boolean mariaDb, String serverId, boolean schemaOn, Set<Limitation> lacking) {
    private static final Set<Integer> DENIED = Set.of(1044, 1045, 1142, 1143, 1227);

    static ServerFacts read(ServerChannel channel) throws ClusterException {
        List<String> row = channel.read(WatchQuery.FACTS).getFirst();
        boolean on = row.get(1).equals("1") || row.get(1).equals("ON");
        Set<Limitation> lacking = new HashSet<>(on ? lacking(channel) : Set.of(Limitation.SCHEMA_OFF));
        if (ifAllowed(channel, WatchQuery.PROCESS_PRIVILEGE).isEmpty()) {
            lacking.add(Limitation.NO_PROCESS);
        }
        return new ServerFacts(row.get(0).contains("MariaDB"), row.get(2), on, lacking);
    }

    private static Set<Limitation> lacking(ServerChannel channel) throws ClusterException {
        Optional<List<List<String>>> rows = ifAllowed(channel, WatchQuery.INSTRUMENTS);
        if (rows.isEmpty()) {
            return Set.of(Limitation.SCHEMA_DENIED);
        }
        Set<String> enabled = rows.get().stream()
                .filter(row -> row.get(1).equals("YES"))
                .map(List::getFirst)
                .collect(Collectors.toSet());
        Map<Limitation, List<String>> needs = Map.of(
                Limitation.DIGESTS_OFF, List.of("statement/sql/select", "statements_digest"),
                Limitation.CURRENT_OFF,
                        List.of("statement/sql/select", "thread_instrumentation", "events_statements_current"),
                Limitation.METADATA_OFF, List.of("wait/lock/metadata/sql/mdl"));
        return needs.entrySet().stream()
                .filter(need -> !enabled.contains("global_instrumentation") || !enabled.containsAll(need.getValue()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toUnmodifiableSet());
    }

    /** Empty if the account may not. */
    static Optional<List<List<String>>> ifAllowed(ServerChannel channel, WatchQuery query) throws ClusterException {
        try {
            return Optional.of(channel.read(query));
        } catch (SqlFailure e) {
            if (isDenial(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    static boolean isDenial(SqlFailure failure) {
        return DENIED.contains(failure.code()) && !ConnectFailure.isRefusedLogin(failure);
    }

    boolean readsSchema() {
        return schemaOn && !lacking.contains(Limitation.SCHEMA_DENIED);
    }

    /** Whether the instrument whose absence that names is there. */
    boolean isFreeOf(Limitation limitation) {
        return readsSchema() && !lacking.contains(limitation);
    }
}
