package org.shardscope.client.admin.activity;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.WatchQuery;

/** Finds whom each session that waits for a row waits for. */
final class RowLockWaits {
    /** The server lists every pair in a queue, under the mutex of its lock system. */
    private static final int MOST_WAITERS = 300;
    /** MySQL walks every locked row to list the few that are waited for. */
    private static final long MOST_ROWS_LOCKED = 50_000;

    private static final String UNNAMED = "a row";

    private RowLockWaits() {}

    static void link(
            ServerChannel channel, ServerFacts facts, Map<Long, SessionDraft> sessions, Set<Limitation> limitations)
            throws ClusterException {
        List<SessionDraft> waiters = sessions.values().stream()
                .filter(session -> session.state == WaitKind.ROW_LOCK)
                .toList();
        if (waiters.isEmpty()) {
            return;
        }
        if (waiters.size() > MOST_WAITERS) {
            limitations.add(Limitation.TOO_MANY_LOCKS);
        }
        Optional<List<List<String>>> pairs = waiters.size() > MOST_WAITERS || (!facts.mariaDb() && !facts.readsSchema())
                ? Optional.empty()
                : ServerFacts.ifAllowed(channel, facts.mariaDb() ? WatchQuery.MARIADB_ROW_WAITS : WatchQuery.ROW_WAITS);
        if (pairs.isEmpty()) {
            oldestHolder(sessions.values())
                    .ifPresent(holder -> waiters.stream()
                            .filter(waiter -> waiter.seconds <= holder.transactionSeconds())
                            .forEach(waiter -> waiter.waitFor(holder, UNNAMED, false)));
            return;
        }
        Map<String, String> objects = objects(channel, facts, sessions.values());
        Map<String, List<List<String>>> byWanted = pairs.get().stream().collect(Collectors.groupingBy(List::getFirst));
        Map<String, List<SessionDraft>> byTransaction = sessions.values().stream()
                .collect(Collectors.groupingBy(session -> session.transaction == null ? "" : session.transaction.id()));
        for (SessionDraft waiter : waiters) {
            List<List<String>> ahead = byWanted.getOrDefault(waiter.wantedLock, List.of());
            List<List<String>> holding =
                    ahead.stream().filter(pair -> pair.get(2).equals("0")).toList();
            String object = objects.getOrDefault(waiter.wantedLock, UNNAMED);
            for (List<String> pair : holding.isEmpty() ? ahead.stream().limit(1).toList() : holding) {
                // MariaDB gives every transaction that has not written the id 0.
                List<SessionDraft> owners = byTransaction.getOrDefault(pair.get(1), List.of());
                if (owners.size() > 1) {
                    owners = owners.stream()
                            .filter(owner ->
                                    owner.rowsLocked() > 0 && (owner.state == WaitKind.ROW_LOCK) == holding.isEmpty())
                            .toList();
                }
                // An unlisted one that a lasting wait is for is a prepared transaction whose client has left.
                if (owners.isEmpty() && waiter.seconds > 1) {
                    owners = List.of(sessions.computeIfAbsent(
                            ServerSession.DETACHED, id -> new SessionDraft(id, "", "", "", 0)));
                }
                for (SessionDraft owner : owners) {
                    waiter.waitFor(owner, object, owners.size() == 1);
                    if (!holding.isEmpty()) {
                        owner.holds.add(object);
                    }
                }
            }
        }
    }

    private static Optional<SessionDraft> oldestHolder(Collection<SessionDraft> sessions) {
        return sessions.stream()
                .filter(session -> session.rowsLocked() > 0 && !session.state.isLock())
                .max(Comparator.comparingLong(SessionDraft::transactionSeconds));
    }

    private static Map<String, String> objects(
            ServerChannel channel, ServerFacts facts, Collection<SessionDraft> sessions) throws ClusterException {
        Map<String, String> objects = new HashMap<>();
        if (facts.mariaDb()
                || sessions.stream().mapToLong(SessionDraft::rowsLocked).sum() <= MOST_ROWS_LOCKED) {
            for (List<String> row : ServerFacts.ifAllowed(
                            channel, facts.mariaDb() ? WatchQuery.MARIADB_WANTED_ROWS : WatchQuery.WANTED_ROWS)
                    .orElse(List.of())) {
                objects.put(
                        row.get(0),
                        row.get(2).isEmpty()
                                ? "table " + row.get(1)
                                : "a row of %s (index %s)".formatted(row.get(1), row.get(2)));
            }
        }
        return objects;
    }
}
