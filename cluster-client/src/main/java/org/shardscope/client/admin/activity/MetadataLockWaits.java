package org.shardscope.client.admin.activity;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.WatchQuery;

/** Finds whom each session that waits for a metadata lock or a named lock waits for. */
final class MetadataLockWaits {
    private static final Set<String> WRITES = Set.of("SHARED_WRITE", "SHARED_WRITE_LOW_PRIO");
    private static final Set<String> UPGRADABLE =
            Set.of("SHARED_UPGRADABLE", "SHARED_NO_WRITE", "SHARED_NO_READ_WRITE");

    private record HeldLock(List<String> row) {
        long owner() {
            return SessionDraft.number(row.get(0));
        }

        List<String> object() {
            return row.subList(1, 4);
        }

        String type() {
            return row.get(4);
        }

        boolean granted() {
            return row.get(5).equals("GRANTED");
        }

        boolean onTable() {
            return row.get(1).equals("TABLE");
        }

        String words() {
            String name = Stream.of(row.get(2), row.get(3))
                    .filter(part -> !part.isEmpty())
                    .collect(Collectors.joining("."));
            return row.get(1).startsWith("USER")
                    ? "a named lock"
                    : "metadata of %s (%s)"
                            .formatted(
                                    (row.get(1).toLowerCase(Locale.ROOT) + " " + name).strip(),
                                    type().toLowerCase(Locale.ROOT).replace('_', ' '));
        }
    }

    private MetadataLockWaits() {}

    static void link(ServerChannel channel, ServerFacts facts, Map<Long, SessionDraft> sessions)
            throws ClusterException {
        List<SessionDraft> waiters = sessions.values().stream()
                .filter(session -> session.state.isLock() && session.state != WaitKind.ROW_LOCK)
                .toList();
        if (waiters.isEmpty()) {
            return;
        }
        Optional<List<List<String>>> rows = facts.isFreeOf(Limitation.METADATA_OFF)
                ? ServerFacts.ifAllowed(channel, WatchQuery.METADATA_LOCKS)
                : Optional.empty();
        if (rows.isEmpty()) {
            infer(
                    waiters.stream()
                            .filter(waiter -> waiter.state == WaitKind.METADATA_LOCK)
                            .toList(),
                    sessions.values());
            return;
        }
        List<HeldLock> locks = rows.get().stream().map(HeldLock::new).toList();
        Map<List<String>, List<HeldLock>> byObject = locks.stream().collect(Collectors.groupingBy(HeldLock::object));
        for (HeldLock wanted : locks) {
            SessionDraft waiter = sessions.get(wanted.owner());
            if (waiter == null || !waiter.state.isLock() || !wanted.row().get(5).equals("PENDING")) {
                continue;
            }
            List<HeldLock> rivals = byObject.getOrDefault(wanted.object(), List.of()).stream()
                    .filter(other -> other.owner() != wanted.owner() && conflict(wanted.type(), other.type()))
                    .toList();
            List<HeldLock> holders = rivals.stream().filter(HeldLock::granted).toList();
            // With no holder in its way, it is queued behind a stronger request.
            for (HeldLock rival : holders.isEmpty() ? rivals.stream().limit(1).toList() : holders) {
                List<String> row = rival.row();
                SessionDraft blocker = sessions.computeIfAbsent(
                        rival.owner(),
                        id -> new SessionDraft(
                                id, row.get(6), row.get(7), row.get(8), SessionDraft.number(row.get(9))));
                waiter.waitFor(blocker, wanted.words(), true);
                if (rival.granted()) {
                    blocker.holds.add(rival.words());
                }
            }
        }
        for (HeldLock lock : locks) {
            SessionDraft owner = sessions.get(lock.owner());
            if (owner != null && lock.granted() && lock.onTable()) {
                owner.holds.add(lock.words());
            }
        }
    }

    static boolean conflict(String first, String second) {
        return excludes(first, second) || excludes(second, first);
    }

    private static boolean excludes(String stronger, String other) {
        return switch (stronger) {
            case "EXCLUSIVE" -> true;
            case "INTENTION_EXCLUSIVE" -> other.equals("SHARED");
            case "SHARED_NO_READ_WRITE" -> !other.equals("SHARED") && !other.equals("SHARED_HIGH_PRIO");
            case "SHARED_NO_WRITE" -> WRITES.contains(other) || UPGRADABLE.contains(other);
            case "SHARED_READ_ONLY" -> WRITES.contains(other);
            case "SHARED_UPGRADABLE" -> UPGRADABLE.contains(other);
            // MariaDB's FLUSH TABLES WITH READ LOCK and BACKUP STAGE.
            default ->
                (stronger.startsWith("BACKUP_FTWRL") || stronger.startsWith("BACKUP_WAIT")) && !other.equals(stronger);
        };
    }

    /**
     * Without the instrument: the longest wait is the schema change, the others queue behind it, and it waits for a
     * transaction that is older than its wait. One that blocks rows as well is the likeliest.
     */
    private static void infer(List<SessionDraft> waiters, Collection<SessionDraft> sessions) {
        String object = "a metadata lock";
        waiters.stream()
                .max(Comparator.<SessionDraft, Boolean>comparing(MetadataLockWaits::changesSchema)
                        .thenComparingLong(waiter -> waiter.seconds))
                .ifPresent(first -> {
                    waiters.forEach(waiter -> waiter.waitFor(first, object, false));
                    sessions.stream()
                            .filter(session -> !session.state.isLock()
                                    && session.transactionSeconds() >= Math.max(0, first.seconds - 1))
                            .max(Comparator.<SessionDraft, Boolean>comparing(session -> !session.holds.isEmpty())
                                    .thenComparingLong(SessionDraft::transactionSeconds))
                            .ifPresent(holder -> first.waitFor(holder, object, false));
                });
    }

    private static boolean changesSchema(SessionDraft waiter) {
        String text = waiter.text.toLowerCase(Locale.ROOT);
        return Stream.of("alter ", "drop ", "truncate ", "rename ", "create ", "optimize ", "lock table")
                .anyMatch(text::contains);
    }
}
