package org.shardscope.client.admin.activity;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.HttpReply;

/**
 * The waits for table locks in the local gateway. A schema change waits there, before it reaches any server, so these
 * are added to the sessions of the server where the blocker has its transaction.
 */
public final class GatewayLockWaits {
    public static final GatewayLockWaits NONE = new GatewayLockWaits(Map.of());

    private static final Duration TIMEOUT = Duration.ofSeconds(1);

    private final Map<Long, JsonNode> sessions;

    private GatewayLockWaits(Map<Long, JsonNode> sessions) {
        this.sessions = sessions;
    }

    public static GatewayLockWaits read(ClusterClient client) throws ClusterException, InterruptedException {
        if (!client.capabilities().locksTablesInGateway()
                || client.address().gatewayHttp().isEmpty()) {
            return NONE;
        }
        HttpReply reply = client.http().get(client.http().gateways().getFirst(), "/debug/table_locks", TIMEOUT);
        return reply.status() != 200
                ? NONE
                : new GatewayLockWaits(reply.json()
                        .valueStream()
                        .collect(Collectors.toMap(
                                session -> session.path("session").asLong(), session -> session)));
    }

    /** The server's sessions, and the gateway's that wait for one whose home is that server. */
    List<SessionDraft> addTo(List<SessionDraft> ofServer, String tablet) {
        Map<Long, SessionDraft> all = new LinkedHashMap<>();
        ofServer.forEach(session -> all.put(session.connection, session));
        for (JsonNode waiter : sessions.values()) {
            for (JsonNode id : waiter.path("waitsFor")) {
                JsonNode blocker = sessions.get(id.asLong());
                if (blocker != null && homes(blocker, new HashSet<>()).contains(tablet)) {
                    String object = "table " + waiter.path("table").asText() + " in the gateway";
                    SessionDraft holder = draft(blocker, tablet, all);
                    SessionDraft waiting = draft(waiter, tablet, all);
                    waiting.state = WaitKind.METADATA_LOCK;
                    waiting.text = waiter.path("statement").asText();
                    waiting.digestText = "";
                    waiting.waitFor(holder, object, true);
                    if (blocker.path("waitsFor").isEmpty()) {
                        holder.holds.add(object);
                    }
                }
            }
        }
        return List.copyOf(all.values());
    }

    /** A waiter belongs with its first blocker, so that it is counted on one server. */
    private Set<String> homes(JsonNode session, Set<JsonNode> seen) {
        JsonNode ahead = sessions.get(session.path("waitsFor").path(0).asLong());
        return ahead != null && seen.add(session)
                ? homes(ahead, seen)
                : Set.of(session.path("home").asText());
    }

    private static SessionDraft draft(JsonNode session, String tablet, Map<Long, SessionDraft> all) {
        SessionDraft onServer = all.get(
                session.path("connections").path(tablet).asLong(-1) < 0
                        ? Long.MIN_VALUE
                        : session.path("connections").path(tablet).asLong());
        return onServer != null
                ? onServer
                : all.computeIfAbsent(
                        -session.path("session").asLong(),
                        id -> new SessionDraft(
                                id,
                                session.path("user").asText(),
                                "gateway",
                                session.path("keyspace").asText(),
                                session.path("seconds").asLong()));
    }
}
