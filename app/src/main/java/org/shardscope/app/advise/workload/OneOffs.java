package org.shardscope.app.advise.workload;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Lexeme;

/** Follows a log, and tells the statements of a migration or a bulk load from those that an application runs every day. */
final class OneOffs {
    /** How many statements after a change of schema its connection is still taken to be migrating. */
    private static final int MIGRATION_LENGTH = 300;
    /** So many inserts in a row, with no other read or write on any connection, are a load. */
    private static final int LOAD_LENGTH = 100;

    private final Map<String, Integer> migrating = new HashMap<>();
    private final Multiset<String> run = HashMultiset.create();
    private final Map<String, Integer> longestLoads = new HashMap<>();
    private final Multiset<String> inMigrations = HashMultiset.create();
    private final Dialect dialect;
    private boolean readsOtherwise;

    OneOffs(Dialect dialect) {
        this.dialect = dialect;
    }

    /** {@code kind} is the statement's fingerprint. */
    void add(String kind, String connection) {
        List<String> words = Lexeme.scan(kind.substring(0, Math.min(kind.length(), 24)), dialect).stream()
                .limit(2)
                .map(word -> word.value().toLowerCase(Locale.ROOT))
                .toList();
        String verb = words.isEmpty() ? "" : words.getFirst();
        // A script's statements have no connection, and its schema may simply come first.
        if ((verb.equals("create") || verb.equals("alter")) && !words.contains("temporary") && !connection.isEmpty()) {
            migrating.put(connection, MIGRATION_LENGTH);
        }
        if (migrating.computeIfPresent(connection, (_, left) -> left == 0 ? null : left - 1) != null
                && hasRoomFor(kind, inMigrations)) {
            inMigrations.add(kind);
            return;
        }
        switch (verb) {
            case "insert", "replace" -> run.add(kind, hasRoomFor(kind, run) ? 1 : 0);
            case "select", "with", "update", "delete" -> {
                readsOtherwise = true;
                endRun();
            }
            default -> {}
        }
    }

    private static boolean hasRoomFor(String kind, Multiset<String> kinds) {
        return kinds.elementSet().size() < WorkloadTally.MAX_KINDS || kinds.contains(kind);
    }

    private void endRun() {
        if (run.size() >= LOAD_LENGTH) {
            // Only a kind's longest run counts, as a job that loads every minute is everyday work.
            run.forEachEntry((kind, count) -> longestLoads.merge(kind, count, Math::max));
        }
        run.clear();
    }

    /** Once the log has ended. A log that holds nothing else has none. */
    long executionsOf(String kind) {
        endRun();
        return readsOtherwise ? (long) inMigrations.count(kind) + longestLoads.getOrDefault(kind, 0) : 0;
    }
}
