package org.shardscope.app.monitor;

import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleBooleanProperty;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.secret.Vault;
import org.shardscope.app.monitor.history.History;
import org.shardscope.app.monitor.notify.Notifier;
import org.shardscope.app.monitor.recorder.Recorder;
import org.shardscope.app.monitor.sampling.Sample;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.ui.Tasks;

/** A connection's recorder in the window: it hands on samples and notifies of alerts, whichever screen is shown. */
public final class Recording implements AutoCloseable, Recorder.Listener {
    private static final String NOTIFY = "notify";
    private static final int MOST_ALERTS_SPELLED_OUT = 3;

    private final BooleanProperty notifying = new SimpleBooleanProperty(true);
    private final ReadOnlyObjectWrapper<Optional<Sample>> latest = new ReadOnlyObjectWrapper<>(Optional.empty());
    private final ReadOnlyObjectWrapper<Optional<Event>> latestAlert = new ReadOnlyObjectWrapper<>(Optional.empty());
    private final LongConsumer showMoment;
    private final ClusterConnection connection;
    private final Tasks tasks;
    private final Notifier notifier;
    private final History history;
    private final Recorder recorder;
    private final WebhookAddress webhook;

    Recording(ClusterConnection connection, Vault vault, Tasks tasks, Notifier notifier, LongConsumer showMoment) {
        this.showMoment = showMoment;
        this.connection = connection;
        this.tasks = tasks;
        this.notifier = notifier;
        history = new History(connection.dataFolder());
        notifying.addListener((_, _, on) -> history.set(NOTIFY, on.toString()));
        tasks.run(
                () -> history.setting(NOTIFY),
                stored -> stored.map(Boolean::valueOf).ifPresent(notifying::set),
                _ -> {});
        recorder = new Recorder(connection, history, this);
        webhook = new WebhookAddress(connection.id(), vault, history, recorder.webhook(), tasks);
    }

    @Override
    public void recorded(Sample sample) {
        tasks.foreground().execute(() -> latest.set(Optional.of(sample)));
    }

    @Override
    public void alerted(List<Event> raised) {
        tasks.foreground().execute(() -> {
            latestAlert.set(Optional.of(raised.getFirst()));
            if (notifying.get()) {
                notifier.tell(
                        "Shardscope: " + connection.name(),
                        summary(raised),
                        () -> showMoment.accept(raised.getFirst().time()));
            }
        });
    }

    public ReadOnlyObjectProperty<Optional<Event>> latestAlertProperty() {
        return latestAlert.getReadOnlyProperty();
    }

    public WebhookAddress webhook() {
        return webhook;
    }

    public Recorder recorder() {
        return recorder;
    }

    /** A lost network takes every tablet at once, and that is one notification. */
    static String summary(List<Event> raised) {
        int more = raised.size() - MOST_ALERTS_SPELLED_OUT;
        return raised.stream().limit(MOST_ALERTS_SPELLED_OUT).map(Event::text).collect(Collectors.joining("\n"))
                + (more > 0 ? "\nThe Monitor lists %,d more.".formatted(more) : "");
    }

    public History history() {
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
        recorder.close();
        tasks.background().execute(history::close);
    }
}
