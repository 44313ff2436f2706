package org.shardscope.app.monitor;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleBooleanProperty;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.monitor.alerts.Alerts;
import org.shardscope.app.monitor.alerts.Notifier;
import org.shardscope.app.monitor.history.History;
import org.shardscope.app.monitor.sampling.Sample;
import org.shardscope.app.monitor.sampling.Sampler;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.ui.Tasks;

/** Samples a connection, keeps its history and raises its alerts, whatever the window shows. */
final class Recording implements AutoCloseable {
    private static final String NOTIFY = "notify";
    private static final int MOST_ALERTS_SPELLED_OUT = 3;

    private final Alerts alerts = new Alerts();
    private final BooleanProperty notifying = new SimpleBooleanProperty(true);
    private final ReadOnlyObjectWrapper<Optional<Sample>> latest = new ReadOnlyObjectWrapper<>(Optional.empty());
    private final ClusterConnection connection;
    private final Tasks tasks;
    private final Notifier notifier;
    private final History history;
    private final Sampler sampler;

    Recording(ClusterConnection connection, Tasks tasks, Notifier notifier) {
        this.connection = connection;
        this.tasks = tasks;
        this.notifier = notifier;
        history = new History(connection.dataFolder());
        notifying.addListener((_, _, on) -> history.set(NOTIFY, on.toString()));
        tasks.run(
                () -> history.setting(NOTIFY),
                stored -> stored.map(Boolean::valueOf).ifPresent(notifying::set),
                _ -> {});
        sampler = Sampler.start(connection, this::take);
    }

    private void take(Sample sample) {
        Alerts.News news = alerts.next(sample);
        history.add(
                sample.frame(),
                Stream.of(sample.events(), news.raised(), news.cleared())
                        .flatMap(List::stream)
                        .toList());
        tasks.foreground().execute(() -> {
            latest.set(Optional.of(sample));
            if (!news.raised().isEmpty() && notifying.get()) {
                notifier.tell("Shardscope: " + connection.name(), summary(news.raised()));
            }
        });
    }

    /** A lost network takes every tablet at once, and that is one notification. */
    static String summary(List<Event> raised) {
        int more = raised.size() - MOST_ALERTS_SPELLED_OUT;
        return raised.stream().limit(MOST_ALERTS_SPELLED_OUT).map(Event::text).collect(Collectors.joining("\n"))
                + (more > 0 ? "\nThe Monitor lists %,d more.".formatted(more) : "");
    }

    History history() {
        return history;
    }

    ReadOnlyObjectProperty<Optional<Sample>> latestProperty() {
        return latest.getReadOnlyProperty();
    }

    /** Alerts are recorded either way. */
    BooleanProperty notifyingProperty() {
        return notifying;
    }

    @Override
    public void close() {
        sampler.close();
        tasks.background().execute(history::close);
    }
}
