package org.shardscope.app.connections;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.connections.profile.Profile;
import org.shardscope.app.ui.Screen;
import org.shardscope.app.ui.Tasks;
import org.shardscope.client.ClusterException;

/** A profile, and its connection while that is open. But for {@link #stop}, use it on the JavaFX thread. */
public final class ConnectionSlot {
    private static final System.Logger LOG = System.getLogger(ConnectionSlot.class.getName());

    /** Time for the screens' work to tidy up, such as a backfill emptying its table, before the cluster goes. */
    private static final Duration TIDY_UP = Duration.ofSeconds(5);

    private final ReadOnlyObjectWrapper<Profile> profile;
    private final ReadOnlyObjectWrapper<ConnectionState> state =
            new ReadOnlyObjectWrapper<>(new ConnectionState.Closed());
    private final Function<Profile, ClusterSource> sources;
    private final CountedWork work;
    private final Tasks tasks;
    private final List<Screen> screens = new ArrayList<>();

    /** One thread at most, so that a cluster has stopped before it starts again. */
    private final ExecutorService inTurn = new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().name("connection").daemon().factory());

    private volatile @Nullable ClusterSource source;
    private @Nullable Future<?> opening;

    /** Whether the user had locked the connection that is being replaced. */
    private volatile boolean relock;

    public ConnectionSlot(Profile profile, Function<Profile, ClusterSource> sources, Tasks tasks) {
        this.profile = new ReadOnlyObjectWrapper<>(profile);
        this.sources = sources;
        work = new CountedWork(tasks.background());
        this.tasks = new Tasks(work, tasks.foreground());
    }

    public Profile profile() {
        return profile.get();
    }

    public ReadOnlyObjectProperty<Profile> profileProperty() {
        return profile.getReadOnlyProperty();
    }

    public ConnectionState state() {
        return state.get();
    }

    public ReadOnlyObjectProperty<ConnectionState> stateProperty() {
        return state.getReadOnlyProperty();
    }

    public Optional<ClusterConnection> connection() {
        return state.get() instanceof ConnectionState.Open(ClusterConnection open)
                ? Optional.of(open)
                : Optional.empty();
    }

    /** Whether the user wants it open, however far that has got. */
    public boolean wanted() {
        return !(state.get() instanceof ConnectionState.Closed);
    }

    /** For this connection's screens. Closing waits a little for what they have started. */
    public Tasks tasks() {
        return tasks;
    }

    /** Does nothing if it is open or opening. */
    public synchronized void open() {
        if (state.get() instanceof ConnectionState.Opening || connection().isPresent()) {
            return;
        }
        ClusterSource attempt = sources.apply(profile());
        source = attempt;
        state.set(new ConnectionState.Opening("Starting"));
        opening = inTurn.submit(() -> {
            try {
                ClusterConnection connection = attempt.open(step -> report(attempt, new ConnectionState.Opening(step)));
                if (relock) {
                    connection.setReadOnly(true);
                }
                report(attempt, new ConnectionState.Open(connection));
            } catch (ClusterException | RuntimeException | LinkageError e) {
                LOG.log(System.Logger.Level.INFO, "A connection did not open", e);
                report(
                        attempt,
                        new ConnectionState.Failed(e instanceof Exception cause ? cause : new ExecutionException(e)));
            }
        });
    }

    @SuppressWarnings("ReferenceEquality") // Two attempts may be equal, and only the newest counts.
    private void report(ClusterSource attempt, ConnectionState news) {
        tasks.foreground().execute(() -> {
            if (source == attempt) {
                state.set(news);
            }
        });
    }

    /** Closes its screens now, and the connection in the background. */
    public void close() {
        relock = false;
        state.set(new ConnectionState.Closed());
        var _ = stop();
    }

    /** A lock stays. */
    public void reopen() {
        boolean locked =
                connection().map(open -> open.readOnly() && !open.production()).orElse(relock);
        close();
        relock = locked;
        open();
    }

    /** Takes new settings, and reconnects with them unless it is closed. */
    void change(Profile changed) {
        profile.set(changed);
        if (wanted()) {
            reopen();
        }
    }

    /** Releases the connection, from any thread. The result is done when nothing of it is left running. */
    synchronized Future<?> stop() {
        ClusterSource closing = source;
        source = null;
        if (opening != null) {
            opening.cancel(true);
        }
        return inTurn.submit(() -> {
            if (closing != null) {
                work.awaitIdle(TIDY_UP);
                closing.close();
            }
        });
    }

    /** What closing would lose, in sentences. */
    public List<String> unsavedWork() {
        return screens.stream().flatMap(screen -> screen.unsavedWork().stream()).toList();
    }

    void attach(Screen screen) {
        screens.add(screen);
    }

    void detach(Screen screen) {
        screens.remove(screen);
    }
}
