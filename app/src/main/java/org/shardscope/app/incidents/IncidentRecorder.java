package org.shardscope.app.incidents;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.incidents.alerts.IncidentAlerts;
import org.shardscope.app.incidents.history.IncidentHistory;
import org.shardscope.app.incidents.history.IncidentWriter;
import org.shardscope.app.incidents.sampling.ActivitySampler;
import org.shardscope.app.incidents.sampling.ActivityTick;
import org.shardscope.app.incidents.session.SeenSession;
import org.shardscope.app.monitor.alerts.Alerts;
import org.shardscope.app.ui.Words;

/** Samples a connection's servers until closed, keeps what they did and raises their alerts. It needs no window. */
public final class IncidentRecorder implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(IncidentRecorder.class.getName());
    /** While the disk is slower than the servers, more than this is dropped. */
    private static final int MOST_UNWRITTEN = 600;

    private static final int CLOSING_SECONDS = 30;

    private interface Writing {
        void to(IncidentWriter writer) throws SQLException, IOException;
    }

    private final ExecutorService fileThread = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MOST_UNWRITTEN),
            Thread.ofPlatform().name("incidents").daemon().factory(),
            new ThreadPoolExecutor.DiscardPolicy());
    private final IncidentAlerts alerts = new IncidentAlerts();
    private final ClusterConnection connection;
    private final Consumer<Alerts.News> announcer;
    private final IncidentHistory history;
    private final ActivitySampler sampler;
    private volatile Optional<ActivityTick> latest = Optional.empty();
    private volatile Optional<String> problem = Optional.empty();
    private @Nullable IncidentWriter writer;

    /** Returns at once. It keeps its file in the connection's data folder. */
    public IncidentRecorder(ClusterConnection connection, Consumer<Alerts.News> announcer) {
        this.connection = connection;
        this.announcer = announcer;
        history = new IncidentHistory(connection.dataFolder());
        sampler = new ActivitySampler(connection, this::take, totals -> write(file -> file.add(totals)));
    }

    private void take(ActivityTick tick) {
        IncidentAlerts.Noticed noticed = alerts.next(tick);
        boolean alerted = !noticed.news().raised().isEmpty();
        write(file -> file.add(tick, noticed.blockings(), alerted));
        latest = Optional.of(tick);
        if (alerted) {
            announcer.accept(noticed.news());
        }
    }

    private void write(Writing writing) {
        fileThread.execute(() -> {
            try {
                if (writer == null) {
                    writer = new IncidentWriter(connection.dataFolder());
                }
                writing.to(writer);
                problem = Optional.empty();
            } catch (SQLException | IOException | RuntimeException e) {
                if (problem.isEmpty()) {
                    LOG.log(System.Logger.Level.WARNING, "The history of incidents cannot be written", e);
                }
                problem = Optional.of("Incidents are not kept, since %s cannot be written. %s"
                        .formatted(connection.dataFolder(), Words.reason(e)));
            }
        });
    }

    public IncidentHistory history() {
        return history;
    }

    /** The sessions now, and what cannot be seen. It changes once a second. Does not block. */
    public Optional<ActivityTick> latest() {
        return latest;
    }

    /** Why history is not being kept, as a sentence. */
    public Optional<String> problem() {
        return problem;
    }

    /** Waits until every server has been read once, or has failed. */
    public boolean awaitStart(Duration limit) throws InterruptedException {
        return sampler.awaitStart(limit);
    }

    /** Ending that session, which may be from any moment. Does not block. */
    public SessionKill kill(SeenSession seen) {
        return new SessionKill(connection.client(), sampler.routeTo(seen.server()), seen);
    }

    /** Blocks until the last readings are written. */
    @Override
    public void close() {
        sampler.close();
        write(IncidentWriter::close);
        fileThread.shutdown();
        var _ = Uninterruptibles.awaitTerminationUninterruptibly(fileThread, CLOSING_SECONDS, TimeUnit.SECONDS);
        history.close();
    }
}
