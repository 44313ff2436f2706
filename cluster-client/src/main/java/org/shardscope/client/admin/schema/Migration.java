package org.shardscope.client.admin.schema;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * An online schema change. Each shard runs it alone; this is all of them as one.
 *
 * @param strategy with its options, such as {@code vitess --postpone-completion}
 */
public record Migration(
        String keyspace,
        String uuid,
        String table,
        String statement,
        String strategy,
        Optional<Instant> submitted,
        List<ShardRun> shards) {

    /** Of two shards' states, the earlier one here is the migration's. */
    public enum State {
        FAILED,
        UNKNOWN,
        RUNNING,
        QUEUED,
        AWAITING_LAUNCH,
        AWAITING_COMPLETION,
        CANCELLED,
        COMPLETE;

        public boolean ended() {
            return this == FAILED || this == CANCELLED || this == COMPLETE;
        }
    }

    /**
     * The migration on one shard.
     *
     * @param progress from 0 to 1
     * @param postponed whether the cut-over waits to be asked for
     * @param note the shard's last message, or else its stage
     */
    public record ShardRun(
            String shard,
            boolean serving,
            State state,
            double progress,
            long rowsCopied,
            Optional<Duration> timeLeft,
            boolean postponed,
            boolean hasLeftovers,
            String note) {}

    public Migration {
        shards = List.copyOf(shards);
    }

    /** The shards that decide its state. Empty shards that serve nothing get every migration too, and fail it. */
    public List<ShardRun> counted() {
        List<ShardRun> serving = shards.stream().filter(ShardRun::serving).toList();
        return serving.isEmpty() ? shards : serving;
    }

    public State state() {
        return counted().stream()
                .map(ShardRun::state)
                .min(Comparator.naturalOrder())
                .orElse(State.UNKNOWN);
    }

    public long shardsIn(State state) {
        return counted().stream().filter(run -> run.state() == state).count();
    }

    /** That of the slowest shard, which is the one that everybody waits for. Empty once it has failed or was cancelled. */
    public OptionalDouble progress() {
        return state().ended() && state() != State.COMPLETE
                ? OptionalDouble.empty()
                : counted().stream().mapToDouble(ShardRun::progress).min();
    }

    /** Known only while every shard that is still at work has an estimate. */
    public Optional<Duration> timeLeft() {
        List<ShardRun> working = counted().stream()
                .filter(run -> run.state() != State.COMPLETE && run.state() != State.AWAITING_COMPLETION)
                .toList();
        return working.stream().allMatch(run -> run.timeLeft().isPresent())
                ? working.stream().flatMap(run -> run.timeLeft().stream()).max(Comparator.naturalOrder())
                : Optional.empty();
    }

    public boolean allows(MigrationCommand command) {
        return (command == MigrationCommand.CLEAN_UP ? shards : counted())
                .stream().anyMatch(run -> switch (command) {
                    case LAUNCH -> run.state() == State.AWAITING_LAUNCH;
                    case POSTPONE -> !run.state().ended() && !run.postponed();
                    case COMPLETE -> !run.state().ended() && run.postponed();
                    case FORCE_CUT_OVER -> run.state() == State.RUNNING && !run.postponed();
                    case CANCEL -> !run.state().ended();
                    case CLEAN_UP -> state().ended() && run.hasLeftovers();
                    case RETRY -> run.state() == State.FAILED || run.state() == State.CANCELLED;
                });
    }

    /**
     * Why Vitess could not revert it on every shard; empty if nothing is known to stand in the way.
     *
     * @param all the keyspace's migrations, the newest first
     */
    public Optional<String> obstacleToRevert(List<Migration> all) {
        if (state() != State.COMPLETE) {
            return Optional.of("Only a change that is complete on every shard can be reverted.");
        }
        if (!counted().stream().allMatch(ShardRun::hasLeftovers)) {
            return Optional.of("The table as it was is no longer kept on every shard.");
        }
        if (all.stream()
                .anyMatch(other -> other.table.equals(table) && !other.state().ended())) {
            return Optional.of("Another change of " + table + " is under way.");
        }
        boolean superseded = all.stream()
                .takeWhile(other -> !other.uuid.equals(uuid))
                .anyMatch(other -> other.table.equals(table) && other.shardsIn(State.COMPLETE) > 0);
        return superseded ? Optional.of("Only the last change of " + table + " can be reverted.") : Optional.empty();
    }
}
