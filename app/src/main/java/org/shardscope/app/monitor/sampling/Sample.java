package org.shardscope.app.monitor.sampling;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/**
 * A cluster at one moment.
 *
 * @param seconds the same moment on the {@link TimeAxis}, which never goes back
 */
public record Sample(Instant time, double seconds, List<ShardSample> shards) {
    public OptionalDouble qps() {
        return sum(shards.stream().map(ShardSample::qps).toList());
    }

    public Lag worstLag() {
        return Lag.worst(shards.stream().map(ShardSample::lag).toList());
    }

    public boolean throttled() {
        return shards.stream().anyMatch(ShardSample::throttled);
    }

    public Optional<ShardSample> shard(String id) {
        return shards.stream().filter(sample -> sample.shard().id().equals(id)).findFirst();
    }

    /** The distinct thresholds in force, lowest first. Keyspaces may differ. */
    public List<Double> thresholds() {
        return shards.stream()
                .flatMap(shard -> shard.lag() instanceof Lag.Measured lag ? Stream.of(lag.threshold()) : Stream.empty())
                .distinct()
                .sorted()
                .toList();
    }

    /** A total with a part missing would read as a drop in load, so it is no total. */
    static OptionalDouble sum(List<OptionalDouble> parts) {
        if (parts.isEmpty() || parts.stream().anyMatch(OptionalDouble::isEmpty)) {
            return OptionalDouble.empty();
        }
        return OptionalDouble.of(
                parts.stream().mapToDouble(OptionalDouble::getAsDouble).sum());
    }
}
