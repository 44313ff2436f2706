package org.shardscope.client.admin.workflow;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The streams that carry a workflow's rows in one direction.
 *
 * @param keyspace the one that they write to, and under which vtctld knows them
 * @param lag of the slowest stream; known only while all follow their source
 * @param updated when the stream that has been quiet longest last did something
 * @param resumable false for an atomic copy that has not ended, which cannot go on once stopped
 */
public record Flow(
        String keyspace,
        String name,
        List<Feed> feeds,
        Optional<Duration> lag,
        Optional<Instant> updated,
        boolean resumable) {
    /** Of two streams' states, the earlier one here is the flow's. */
    public enum State {
        ERROR,
        UNKNOWN,
        STOPPED,
        COPYING,
        FOLLOWING,
        /** Stopped for good by a switch of writes. */
        FROZEN
    }

    /**
     * One stream, from a source shard to a target shard.
     *
     * @param copying whether it has tables left to copy, even if it is stopped
     * @param throttled whether the throttler held it back at its last sign of life
     */
    public record Feed(
            String source,
            String target,
            State state,
            boolean copying,
            long rowsCopied,
            boolean throttled,
            String message) {}

    /** Vitess names the way back after its workflow, and knows it only by that name. */
    static final String REVERSE = "_reverse";

    public static boolean isReverse(String name) {
        return name.endsWith(REVERSE);
    }

    public boolean isReverse() {
        return isReverse(name);
    }

    public boolean caughtUp() {
        return feeds.stream().allMatch(feed -> feed.state() == State.FOLLOWING);
    }

    public State state() {
        return feeds.stream().map(Feed::state).min(Comparator.naturalOrder()).orElse(State.UNKNOWN);
    }

    public long rowsCopied() {
        return feeds.stream().mapToLong(Feed::rowsCopied).sum();
    }

    public boolean copying() {
        return feeds.stream().anyMatch(Feed::copying);
    }

    public boolean throttled() {
        return feeds.stream().anyMatch(Feed::throttled);
    }

    public boolean canStart() {
        return resumable
                && feeds.stream().noneMatch(feed -> feed.state() == State.FROZEN)
                && feeds.stream().anyMatch(feed -> feed.state() == State.STOPPED || feed.state() == State.ERROR);
    }

    public boolean canStop() {
        return feeds.stream().anyMatch(feed -> feed.state() != State.STOPPED && feed.state() != State.FROZEN);
    }
}
