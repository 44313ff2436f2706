package org.shardscope.client.admin.activity;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.WatchSession;
import org.shardscope.client.support.Deadline;

/** Reads one server's activity with {@link WatchQuery}'s statements. For one thread at a time. */
public final class WatchedServer implements AutoCloseable {
    /** A grant, or an instrument that was switched on, is noticed after this. */
    private static final Duration FACTS_LIFE = Duration.ofSeconds(30);

    private final ClusterClient client;
    private final ServerRoute route;
    private final ServerChannel channel;
    private final SessionReader sessions;
    private final DigestReader digests;
    private final GaugeReader gauges;
    private final Set<Limitation> ofSessions = new HashSet<>();
    private final Set<Limitation> ofDigests = new HashSet<>();
    private final Set<Limitation> ofReplicas = new HashSet<>();
    private @Nullable ServerFacts facts;
    private Deadline factsDue = Deadline.after(Duration.ZERO);

    public WatchedServer(ClusterClient client, ServerRoute route) {
        this.client = client;
        this.route = route;
        channel = route.open(client);
        sessions = new SessionReader(channel);
        digests = new DigestReader(channel);
        gauges = new GaugeReader(channel);
    }

    private ServerFacts facts() throws ClusterException {
        ServerFacts known = facts;
        if (known != null && !factsDue.hasPassed()) {
            return known;
        }
        ServerFacts read = ServerFacts.read(channel);
        if (known != null && !known.serverId().equals(read.serverId())) {
            digests.forget();
            gauges.forget();
        }
        facts = read;
        factsDue = Deadline.after(FACTS_LIFE);
        return read;
    }

    /** Empty if the account may not see them. */
    public Optional<List<SessionDraft>> sessions(GatewayLockWaits inGateway) throws ClusterException {
        ofSessions.clear();
        try {
            return sessions.read(facts(), ofSessions)
                    .map(read -> inGateway.addTo(read, route.place().name()));
        } catch (ClusterException e) {
            factsDue = Deadline.after(Duration.ZERO);
            throw e;
        }
    }

    /** What statements have added since the last call. Empty for the first, and if the server does not tell. */
    public Optional<List<DigestReader.DigestDelta>> digests() throws ClusterException {
        ofDigests.clear();
        try {
            return facts().isFreeOf(Limitation.DIGESTS_OFF) ? digests.read(facts(), ofDigests) : Optional.empty();
        } catch (SqlFailure e) {
            if (!ServerFacts.isDenial(e)) {
                throw e;
            }
            ofDigests.add(Limitation.SCHEMA_DENIED);
            return Optional.empty();
        }
    }

    public void digestTexts(List<String> wanted, Consumer<DigestReader.DigestSample> sink) throws ClusterException {
        digests.readTexts(facts(), wanted, sink);
    }

    public GaugeReader.Gauges gauges() throws ClusterException {
        if (route.way() == ServerRoute.Way.GATEWAY) {
            // After a reparent the same session reaches another server, whose counters would pass for a spike.
            factsDue = Deadline.after(Duration.ZERO);
        }
        return gauges.read(facts());
    }

    /** A plain server's replicas. */
    public List<ServerRoute> replicas() throws ClusterException {
        ofReplicas.clear();
        try {
            return ReplicaFinder.find(channel, facts(), client.gateway().place(), ofReplicas);
        } catch (SqlFailure e) {
            if (!ServerFacts.isDenial(e)) {
                throw e;
            }
            ofReplicas.add(Limitation.REPLICAS_DENIED);
            return List.of();
        }
    }

    /** What the latest readings could not see. */
    public Set<Limitation> limitations() {
        return Stream.of(facts == null ? Set.<Limitation>of() : facts.lacking(), ofSessions, ofDigests, ofReplicas)
                .flatMap(Set::stream)
                .collect(Collectors.toUnmodifiableSet());
    }

    public Optional<String> whyNoKill() {
        return channel.whyNoKill();
    }

    /**
     * Ends a session that was seen earlier. A pool lends a connection to one client after another, so this first looks
     * whether it is still in the same transaction or, if it had none, still blocks another.
     *
     * @return false if it was not, and nothing was ended
     */
    public boolean kill(ServerSession seen) throws ClusterException, InterruptedException {
        List<ServerSession> now = sessions(GatewayLockWaits.read(client))
                .orElseThrow(() -> new ClusterException(Limitation.NO_PROCESS.problem()))
                .stream()
                .map(SessionDraft::session)
                .toList();
        Optional<ServerSession> same =
                now.stream().filter(session -> session.continues(seen)).findFirst();
        boolean blocks = now.stream()
                .flatMap(session -> session.waits().stream())
                .anyMatch(wait -> wait.blocker() == seen.connection());
        if (same.isEmpty() || (seen.transaction() == null && !blocks)) {
            return false;
        }
        if (same.get().state() == WaitKind.COMMIT || same.get().state() == WaitKind.REPLICA) {
            throw new ClusterException("It is committing. Ending it now could show a commit that no replica has.");
        }
        if (seen.connection() > 0) {
            channel.kill(seen.connection());
        } else {
            try (WatchSession gateway = client.openWatchSession()) {
                gateway.kill(-seen.connection());
            }
        }
        return true;
    }

    @Override
    public void close() {
        channel.close();
    }
}
