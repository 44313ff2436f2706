package org.shardscope.engine.control.workflow;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.control.workflow.copy.TableDiff;

/**
 * One VDiff, as it is stored. Times are milliseconds since the epoch, or 0.
 *
 * @param reversed whether it compares the reverse workflow
 * @param only the tables to compare; empty for all
 */
record DiffReport(
        String uuid,
        boolean reversed,
        List<String> only,
        State state,
        String error,
        long startedAt,
        long completedAt,
        List<Part> parts) {
    /** Vitess's states, in lower case. */
    enum State {
        PENDING,
        STARTED,
        STOPPED,
        COMPLETED,
        ERROR
    }

    /** One table on one target shard. */
    record Part(String table, String shard, boolean done, long rows, TableDiff.Tally tally) {}

    boolean unfinished() {
        return state == State.PENDING || state == State.STARTED;
    }

    DiffReport in(State next, String why) {
        return new DiffReport(
                uuid,
                reversed,
                only,
                next,
                why,
                startedAt,
                next == State.COMPLETED ? System.currentTimeMillis() : 0,
                parts);
    }

    DiffReport with(Part part) {
        List<Part> all = new ArrayList<>(parts);
        all.removeIf(
                other -> other.table().equals(part.table()) && other.shard().equals(part.shard()));
        all.add(part);
        all.sort(Comparator.comparing(Part::table).thenComparing(Part::shard));
        return new DiffReport(uuid, reversed, only, state, error, startedAt, completedAt, all);
    }

    /** Vitess's clients wait for every table on every shard, so one that is pinned elsewhere is listed with no rows. */
    List<Part> partsOn(String shard) {
        Map<String, Part> byTable = new TreeMap<>();
        parts.forEach(part -> byTable.put(
                part.table(), new Part(part.table(), shard, state == State.COMPLETED, 0, TableDiff.Tally.NONE)));
        parts.stream().filter(part -> part.shard().equals(shard)).forEach(part -> byTable.put(part.table(), part));
        return List.copyOf(byTable.values());
    }

    boolean hasCompared(String table, List<ShardId> shards) {
        List<Part> own = parts.stream()
                .filter(part -> part.table().equals(table)
                        && shards.stream().anyMatch(shard -> shard.name().equals(part.shard())))
                .toList();
        return !own.isEmpty() && own.stream().allMatch(Part::done);
    }
}
