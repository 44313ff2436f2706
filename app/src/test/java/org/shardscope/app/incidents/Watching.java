package org.shardscope.app.incidents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.shardscope.app.actions.AuditLog;
import org.shardscope.app.actions.Outcome;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.incidents.history.IncidentHistory;
import org.shardscope.app.incidents.sampling.ActivityTick;
import org.shardscope.app.incidents.session.LockNode;
import org.shardscope.app.incidents.session.SeenSession;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Interval;

/** An incident recorder for a test, with the alerts that it has raised. */
final class Watching implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    final List<Event> alerts = new CopyOnWriteArrayList<>();
    final IncidentRecorder recorder;
    private final ClusterConnection connection;

    Watching(ClusterConnection connection) throws InterruptedException {
        this.connection = connection;
        recorder = new IncidentRecorder(connection, news -> alerts.addAll(news.raised()));
        assertThat(recorder.awaitStart(PATIENCE)).isTrue();
    }

    ActivityTick until(Predicate<ActivityTick> condition) {
        return await().atMost(PATIENCE)
                .until(recorder::latest, tick -> tick.filter(condition).isPresent())
                .orElseThrow();
    }

    /** The one root blocker, once it has that many waiters and an alert has named it. */
    LockNode blocker(int waiters) {
        await().atMost(PATIENCE)
                .until(() -> alerts.stream().anyMatch(alert -> alert.text().startsWith("Blocker")));
        return await().atMost(PATIENCE)
                .until(
                        () -> recorder.latest().orElseThrow().moment().lockTree(),
                        roots -> roots.size() == 1 && roots.getFirst().waiterCount() == waiters)
                .getFirst();
    }

    Outcome kill(SeenSession seen) {
        return AuditLog.of(connection).run(recorder.kill(seen).action(), _ -> {});
    }

    /** All of the recording, as a later run of the app finds it. */
    static <T> T reopened(Path folder, Reading<T> reading) throws IOException {
        try (IncidentHistory history = new IncidentHistory(folder)) {
            return reading.of(history, history.extent().orElseThrow());
        }
    }

    interface Reading<T> {
        T of(IncidentHistory history, Interval all) throws IOException;
    }

    @Override
    public void close() {
        recorder.close();
    }
}
