package org.shardscope.engine.gateway.session;

import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.shardscope.engine.gateway.shard.Failures;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** The open sessions, by the id that CONNECTION_ID() gives and KILL takes. */
public final class Sessions {
    private final Map<Integer, SessionState> byId = new ConcurrentHashMap<>();
    private final AtomicInteger lastId = new AtomicInteger();

    public int count() {
        return byId.size();
    }

    int nextId() {
        return lastId.incrementAndGet();
    }

    void add(SessionState session) {
        byId.put(session.id, session);
    }

    void remove(SessionState session) {
        byId.remove(session.id);
    }

    List<SessionState> all() {
        return byId.values().stream()
                .sorted(Comparator.comparingInt(session -> session.id))
                .toList();
    }

    /** The sessions that wait for a table lock, and those that they wait for. */
    public List<Map<String, Object>> tableLockWaits() {
        List<SessionState> all = all();
        Map<SessionState, List<SessionState>> blockers = new LinkedHashMap<>();
        for (SessionState waiter : all) {
            if (!waiter.tableLocks.waitsOn().isEmpty()) {
                List<SessionState> ahead = all.stream()
                        .filter(other -> waiter.tableLocks.waitsFor(other.tableLocks))
                        .toList();
                blockers.put(waiter, ahead);
                ahead.forEach(blocker -> blockers.putIfAbsent(blocker, List.of()));
            }
        }
        return blockers.entrySet().stream()
                .map(entry -> describe(entry.getKey(), entry.getValue()))
                .toList();
    }

    private static Map<String, Object> describe(SessionState session, List<SessionState> ahead) {
        Map<String, Long> connections = session.link.serverConnections();
        return Map.of(
                "session",
                session.id,
                "user",
                session.services.user,
                "keyspace",
                Objects.toString(session.target.keyspace(), ""),
                "seconds",
                Duration.ofNanos(System.nanoTime() - session.activitySince).toSeconds(),
                "statement",
                Objects.toString(session.runningSql, ""),
                "table",
                session.tableLocks.waitsOn().stream()
                        .map(TableName::toString)
                        .sorted()
                        .collect(Collectors.joining(", ")),
                "waitsFor",
                ahead.stream().map(blocker -> blocker.id).toList(),
                "connections",
                connections,
                "home",
                connections.keySet().stream().findFirst().orElseGet(session.link::anyPrimary));
    }

    /**
     * Ends the session that has borrowed a server's connection, which frees its locks on every shard and in the gateway.
     *
     * @return false if none has
     */
    public boolean killBorrower(String tablet, long connection) {
        Optional<SessionState> borrower = all().stream()
                .filter(session ->
                        Objects.equals(session.link.serverConnections().get(tablet), connection))
                .findFirst();
        borrower.ifPresent(session -> kill(session.id, false));
        return borrower.isPresent();
    }

    void kill(long id, boolean queryOnly) {
        SessionState session = id == (int) id ? byId.get((int) id) : null;
        if (session == null) {
            throw new SqlError(ErrorCode.UNKNOWN_THREAD, "Unknown thread id: " + id);
        }
        if (!queryOnly) {
            session.disconnect.run();
        }
        session.link.interrupt(Failures.interrupted());
    }
}
