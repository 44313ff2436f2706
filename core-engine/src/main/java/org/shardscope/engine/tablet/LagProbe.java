package org.shardscope.engine.tablet;

import java.time.Duration;
import java.util.OptionalLong;
import org.shardscope.client.support.Worker;
import org.shardscope.engine.tablet.server.ControlConnection;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerAddress;

/** Keeps measuring one server's lag from the heartbeat that has reached it. */
final class LagProbe implements AutoCloseable {
    /** Out of step with the heartbeat, or the two would drift against each other and draw a slow false ramp. */
    private static final Duration INTERVAL = Duration.ofMillis(62);

    private static final Duration SHELF_LIFE = Duration.ofSeconds(2);

    private record Sample(MetricReading reading, boolean answered, long takenAt) {
        boolean isFresh() {
            return System.nanoTime() - takenAt <= SHELF_LIFE.toNanos();
        }
    }

    private final TabletAlias alias;
    private final HeartbeatHistory history;
    private final ControlConnection connection;
    private final Worker reader;
    private volatile Sample latest = new Sample(MetricReading.NOT_COLLECTED, true, System.nanoTime());

    LagProbe(TabletAlias alias, ServerAddress server, HeartbeatHistory history) {
        this.alias = alias;
        this.history = history;
        connection = new ControlConnection(server);
        reader = Worker.repeating("lag probe of " + alias, INTERVAL, () -> latest = measure());
    }

    MetricReading lag() {
        Sample sample = latest;
        return sample.isFresh() ? sample.reading() : new MetricReading.Failed(alias + " does not answer");
    }

    boolean serverAnswers() {
        Sample sample = latest;
        return sample.isFresh() && sample.answered();
    }

    private Sample measure() {
        try {
            OptionalLong seen = connection.use(Heartbeat::read);
            MetricReading lag =
                    seen.isPresent() ? history.lag(seen.getAsLong(), Heartbeat.now()) : MetricReading.NOT_COLLECTED;
            return new Sample(lag, true, System.nanoTime());
        } catch (SqlError e) {
            return new Sample(new MetricReading.Failed(alias + ": " + e.getMessage()), false, System.nanoTime());
        }
    }

    @Override
    public void close() {
        reader.close();
        connection.close();
    }
}
