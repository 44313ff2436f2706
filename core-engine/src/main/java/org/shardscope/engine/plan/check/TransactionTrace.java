package org.shardscope.engine.plan.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.plan.check.CheckReport.Issue;
import org.shardscope.engine.plan.check.CheckReport.Verdict;

/** Where one transaction has written so far, and what it has done to lookup tables. */
final class TransactionTrace {
    static final String SUBJECT = "A transaction that writes ";

    /** Past two, more places change no verdict. */
    private static final int ENOUGH = 8;

    private static final int MAX_ENTRIES = 1000;

    private final Set<String> tables = new TreeSet<>();
    private final Set<String> keyspaces = new TreeSet<>();
    private final Set<String> known = new HashSet<>();
    private final Map<String, Set<String>> created = new HashMap<>();
    private final Set<String> removed = new HashSet<>();
    private int unknown;
    private int newIds;
    /** Whether a later key may still be the id that a sequence has just given. */
    private boolean awaitsId;

    private int statements;
    private String firstKind = "";
    private long firstLine;

    /** Returns what would stop this statement, given the earlier ones. */
    List<Issue> add(String kind, long line, List<RowWrite> writes) {
        if (statements++ == 0) {
            firstKind = kind;
            firstLine = line;
        }
        List<Issue> issues = new ArrayList<>();
        for (RowWrite write : writes) {
            tables.add(write.table().name());
            keyspaces.add(write.table().keyspace().name());
            write.places().forEach(this::addPlace);
            write.table()
                    .ownedVindexes()
                    .forEach(owned ->
                            lookup(write, (LookupVindex) owned.vindex()).ifPresent(issues::add));
        }
        return issues;
    }

    private void addPlace(String place) {
        if (place.equals(RowWrite.UNKNOWN)) {
            unknown++;
        } else if (place.equals(RowWrite.NEW_ID)) {
            newIds++;
            awaitsId = true;
        } else if (known.size() < ENOUGH && known.add(place) && awaitsId) {
            newIds--;
            awaitsId = false;
        }
    }

    /** A consistent lookup makes entries in one transaction of its own and removes them in another, and the two can wait for each other. */
    private Optional<Issue> lookup(RowWrite write, LookupVindex lookup) {
        String name = lookup.name();
        Set<String> values = write.entries().getOrDefault(name, Set.of());
        boolean removes = write.removes().contains(name);
        if (!lookup.type().startsWith("consistent_")) {
            unknown += (removes || !values.isEmpty())
                            && !"true".equals(lookup.params().get("autocommit"))
                    ? 1
                    : 0;
            return Optional.empty();
        }
        Set<String> earlier = created.getOrDefault(name, Set.of());
        boolean update = removes && !values.isEmpty();
        boolean unchanged = update && !values.contains(RowWrite.UNKNOWN) && earlier.containsAll(values);
        boolean stuck = removes ? !earlier.isEmpty() && !unchanged : !values.isEmpty() && removed.contains(name);
        // An ORM sets every column, so an update is not taken to have changed an entry.
        if (removes && !update) {
            removed.add(name);
        } else if (!removes && earlier.size() < MAX_ENTRIES) {
            created.computeIfAbsent(name, _ -> new HashSet<>()).addAll(values);
        }
        return Optional.of(Issue.once(
                        Verdict.REFUSED,
                        "lookup-entry-twice",
                        "Its transaction both makes and removes entries of the lookup %s. If they have one value, Vitess waits for itself and fails with error 1205."
                                .formatted(name),
                        "Commit between the two statements, or use a lookup or lookup_unique vindex."))
                .filter(_ -> stuck);
    }

    int statements() {
        return statements;
    }

    Optional<SessionTrace.Found> onCommit() {
        if (keyspaces.size() < 2 && known.size() + unknown + newIds < 2) {
            return Optional.empty();
        }
        return Optional.of(
                new SessionTrace.Found(
                        statements == 1 ? firstKind : SUBJECT + String.join(", ", tables),
                        firstLine,
                        Issue.once(
                                Verdict.CROSS_SHARD_TRANSACTION,
                                "several-shards",
                                "It can write to several shards of %s. Vitess commits them one by one, so a failure can leave a part committed, and readers can see one."
                                        .formatted(String.join(" and ", keyspaces)),
                                "Give its rows one sharding key, or make a partial commit harmless, or use transaction_mode = 'twopc'.")));
    }
}
