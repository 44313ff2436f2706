package org.shardscope.engine.control.workflow.copy;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.shardscope.engine.binlog.RowChange;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** The rows on which a flow's targets may differ from its sources. */
final class DirtyRows {
    static final int KEYS_PER_SYNC = 1000;

    /**
     * A duplicate is mostly a stale row on the target, whose change is further on in the log. It is real if a row that
     * does not change meets it round after round, though each round has read the log to its end.
     */
    private static final int ROUNDS_AT_REST = 4;

    private static final int ROUNDS_WHILE_CHANGING = 100;

    private record Misfit(String reason, int roundsAtRest, int rounds) {}

    private final Map<String, TableCopy> tables = new LinkedHashMap<>();
    private final Map<TableCopy, KeyFields> keyFields = new HashMap<>();
    private final Map<TableCopy, Set<Key>> changed = new HashMap<>();
    private final Map<TableCopy, Map<Key, Misfit>> misfits = new HashMap<>();
    private final Cascades cascades;

    DirtyRows(List<TableCopy> parentsFirst) {
        for (TableCopy table : parentsFirst) {
            tables.put(table.name(), table);
            keyFields.put(table, table.key());
        }
        cascades = new Cascades(parentsFirst);
    }

    void note(RowChange change) {
        TableCopy table = requireNonNull(tables.get(change.table().name()));
        KeyFields key = requireNonNull(keyFields.get(table));
        Stream.of(change.before(), change.after())
                .filter(Objects::nonNull)
                .forEach(image -> changed(table).add(key.read(change.table(), image)));
        cascades.note(table, change);
    }

    int size() {
        return changed.values().stream().mapToInt(Set::size).sum();
    }

    boolean isEmpty() {
        return size() == 0 && cascades.isEmpty() && misfit().isEmpty();
    }

    /** Why some row is not on its target, if one is not. */
    Optional<String> misfit() {
        return misfits.values().stream()
                .flatMap(rows -> rows.values().stream())
                .map(Misfit::reason)
                .findFirst();
    }

    /** Whether a misfit has lasted so long that a half-finished distributed commit must be ruled out. */
    boolean suspectsCollision() {
        return misfits.values().stream()
                .flatMap(rows -> rows.values().stream())
                .anyMatch(misfit -> misfit.roundsAtRest() > 1);
    }

    /** Copies rows that have not been copied before, and returns how many each target took. */
    Map<ShardId, Long> copy(
            TableCopy table,
            List<String> after,
            TableShape.Chunk chunk,
            PrimaryConnections from,
            PrimaryConnections to) {
        TableCopy.Outcome outcome = table.copy(from, to, after, chunk);
        outcome.misfits().forEach((key, reason) -> misfits(table).put(key, new Misfit(reason, 0, 0)));
        return outcome.written();
    }

    /**
     * Copies every row of the backlog again.
     *
     * @param upToDate whether the backlog has all that the sources have logged
     * @param isBegun whether a table's copy has begun. The others have nothing to bring up to date
     * @throws SqlError if two rows really collide
     */
    void apply(PrimaryConnections from, PrimaryConnections to, boolean upToDate, Predicate<String> isBegun) {
        cascades.findChildren(from, to, (table, key) -> changed(table).add(key));
        for (TableCopy table : tables.values()) {
            Set<Key> keys = new HashSet<>(isBegun.test(table.name()) ? changed(table) : Set.of());
            keys.addAll(misfits(table).keySet());
            Map<Key, Misfit> still = new HashMap<>();
            sync(table, keys, from, to).forEach((key, reason) -> still.put(key, judge(table, key, reason, upToDate)));
            misfits.put(table, still);
            changed(table).clear();
        }
        if (misfit().isEmpty()) {
            cascades.clear();
        }
    }

    /** Makes the targets equal to a snapshot of the sources, and keeps the backlog. False if some row did not fit. */
    boolean applyAsOf(PrimaryConnections snapshot, PrimaryConnections to) {
        cascades.findChildren(snapshot, to, (table, key) -> changed(table).add(key));
        boolean fits = true;
        for (TableCopy table : tables.values()) {
            changed(table).addAll(misfits(table).keySet());
            // The second pass is for rows that met a stale one which the first has since replaced.
            fits &= sync(table, sync(table, changed(table), snapshot, to).keySet(), snapshot, to)
                    .isEmpty();
        }
        return fits;
    }

    private static Map<Key, String> sync(
            TableCopy table, Set<Key> keys, PrimaryConnections from, PrimaryConnections to) {
        Map<Key, String> unplaced = new HashMap<>();
        Iterables.partition(keys, KEYS_PER_SYNC)
                .forEach(some -> unplaced.putAll(table.sync(from, to, some).misfits()));
        return unplaced;
    }

    private Misfit judge(TableCopy table, Key key, String reason, boolean upToDate) {
        Misfit before = misfits(table).getOrDefault(key, new Misfit(reason, 0, 0));
        int round = upToDate ? 1 : 0;
        Misfit now = new Misfit(
                reason, changed(table).contains(key) ? 0 : before.roundsAtRest() + round, before.rounds() + round);
        if (now.roundsAtRest() >= ROUNDS_AT_REST || now.rounds() >= ROUNDS_WHILE_CHANGING) {
            throw new SqlError(
                    ErrorCode.DUPLICATE_KEY,
                    "%s, so a row of %s cannot be copied"
                            .formatted(reason, table.source().name()));
        }
        return now;
    }

    private Set<Key> changed(TableCopy table) {
        return changed.computeIfAbsent(table, _ -> new HashSet<>());
    }

    private Map<Key, Misfit> misfits(TableCopy table) {
        return misfits.computeIfAbsent(table, _ -> new HashMap<>());
    }
}
