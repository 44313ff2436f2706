package org.shardscope.engine.control.workflow.migration;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.shardscope.engine.gateway.schema.DdlStrategy;
import org.shardscope.engine.gateway.schema.ManagedChanges;

/** One schema change, as it is stored. Times are milliseconds since the epoch. */
record MigrationRecord(
        String uuid,
        long number,
        ManagedChanges.Submission submission,
        Status status,
        Set<Mark> marks,
        Map<Moment, Long> times,
        Outcome outcome) {
    /** Vitess's statuses. */
    enum Status {
        QUEUED,
        RUNNING,
        COMPLETE,
        FAILED,
        CANCELLED
    }

    enum Mark {
        POSTPONE_LAUNCH,
        POSTPONE_COMPLETION,
        FORCE_CUT_OVER,
        /** Some shard may have the new table in service, so the change can only go forward. */
        CUTTING_OVER
    }

    enum Moment {
        ADDED,
        STARTED,
        ENDED
    }

    /** @param rows the rows copied on each of the shards that it has run on */
    record Outcome(String message, int retries, Map<String, Long> rows) {}

    static MigrationRecord queued(String uuid, long number, ManagedChanges.Submission submission) {
        Map<Moment, Long> times = Map.of(Moment.ADDED, System.currentTimeMillis());
        return new MigrationRecord(
                        uuid, number, submission, Status.QUEUED, Set.of(), times, new Outcome("", 0, Map.of()))
                .marked(Mark.POSTPONE_LAUNCH, submission.strategy().has(DdlStrategy.POSTPONE_LAUNCH))
                .marked(Mark.POSTPONE_COMPLETION, submission.strategy().has(DdlStrategy.POSTPONE_COMPLETION));
    }

    String keyspace() {
        return submission.keyspace();
    }

    boolean has(Mark mark) {
        return marks.contains(mark);
    }

    boolean pending() {
        return status == Status.QUEUED || status == Status.RUNNING;
    }

    Optional<Instant> time(Moment moment) {
        return Optional.ofNullable(times.get(moment)).map(Instant::ofEpochMilli);
    }

    MigrationRecord marked(Mark mark, boolean on) {
        Set<Mark> changed = Set.copyOf(on ? Sets.union(marks, Set.of(mark)) : Sets.difference(marks, Set.of(mark)));
        return new MigrationRecord(uuid, number, submission, status, changed, times, outcome);
    }

    MigrationRecord started() {
        return at(Moment.STARTED, Status.RUNNING, outcome);
    }

    MigrationRecord ended(Status how, String message, Map<String, Long> rows) {
        return at(Moment.ENDED, how, new Outcome(message, outcome.retries(), rows));
    }

    MigrationRecord retried() {
        Map<Moment, Long> added = Map.copyOf(Maps.filterKeys(times, Moment.ADDED::equals));
        return new MigrationRecord(
                uuid,
                number,
                submission,
                Status.QUEUED,
                marks,
                added,
                new Outcome("", outcome.retries() + 1, Map.of()));
    }

    private MigrationRecord at(Moment moment, Status next, Outcome result) {
        Map<Moment, Long> later = new HashMap<>(times);
        later.put(moment, System.currentTimeMillis());
        return new MigrationRecord(uuid, number, submission, next, marks, later, result);
    }
}
