package org.shardscope.app.monitor.recorder;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.shardscope.app.actions.AuditLog;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.monitor.alerts.Alerts;
import org.shardscope.app.monitor.alerts.Webhook;
import org.shardscope.app.monitor.changes.AuditedKills;
import org.shardscope.app.monitor.changes.ClusterChanges;
import org.shardscope.app.monitor.history.History;
import org.shardscope.app.monitor.prometheus.GapFiller;
import org.shardscope.app.monitor.sampling.Sample;
import org.shardscope.app.monitor.sampling.Sampler;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.client.Prometheus;

/** Samples a connection until closed, keeps its history and raises its alerts. It needs no window. */
public final class Recorder implements AutoCloseable {
    /** Called on a background thread, once the history has the news. */
    public interface Listener {
        /** With one sample at a time, and in order. */
        default void recorded(Sample sample) {}

        default void alerted(List<Event> raised) {}
    }

    private final Alerts alerts = new Alerts();
    private final History history;
    private final Listener listener;
    private final AuditedKills kills;
    private final ClusterChanges changes;
    private final Webhook webhook;
    private final Optional<GapFiller> filler;
    private final Sampler sampler;

    /** The history stays the caller's to close. */
    public Recorder(ClusterConnection connection, History history, Listener listener) {
        this.history = history;
        this.listener = listener;
        kills = new AuditedKills(AuditLog.of(connection));
        changes = new ClusterChanges(connection);
        webhook = new Webhook(connection.name());
        filler = Prometheus.of(connection.client()).map(server -> new GapFiller(connection, server, history));
        sampler = Sampler.start(connection, this::take);
    }

    private void take(Sample sample) {
        Alerts.News news = alerts.next(sample);
        ClusterChanges.Found found = changes.drain();
        List<Event> raised =
                Stream.concat(news.raised().stream(), found.alerts().stream()).toList();
        history.add(
                sample.frame(),
                Stream.of(sample.events(), found.events(), kills.next(), raised, news.cleared())
                        .flatMap(List::stream)
                        .toList());
        listener.recorded(fillingProblem().map(sample::withProblem).orElse(sample));
        tell(raised);
    }

    /** Records and tells the alerts of another watcher of this connection. May be called on any thread. */
    public void announce(Alerts.News news) {
        history.addEvents(
                Stream.concat(news.raised().stream(), news.cleared().stream()).toList());
        tell(news.raised());
    }

    private void tell(List<Event> raised) {
        if (!raised.isEmpty()) {
            listener.alerted(raised);
            webhook.send(raised);
        }
    }

    /** What keeps Prometheus from filling the gaps, as a sentence. */
    public Optional<String> fillingProblem() {
        return filler.flatMap(GapFiller::problem);
    }

    /** It posts nothing until it is given an address. */
    public Webhook webhook() {
        return webhook;
    }

    @Override
    public void close() {
        sampler.close();
        filler.ifPresent(GapFiller::close);
        history.addEvents(kills.next()); // The next run looks only for its own.

        changes.close();
        webhook.close();
    }
}
