package org.shardscope.app.shell;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;
import javafx.application.Platform;
import javafx.stage.Stage;
import org.shardscope.app.connections.AppData;
import org.shardscope.app.connections.ClusterSource;
import org.shardscope.app.connections.ConnectionState;
import org.shardscope.app.connections.CurrentCluster;
import org.shardscope.app.connections.LocalClusterSource;
import org.shardscope.app.ui.Tasks;

/** The life of the window and of the local cluster behind it. */
public final class ShardscopeApp {
    /** A field, because the logging framework forgets the filter of a logger that nobody holds. */
    private static final Logger JAVAFX_LOG = Logger.getLogger("javafx");

    /** Time for a backfill to empty its table before the cluster stops. */
    private static final Duration TIDY_UP = Duration.ofSeconds(5);

    private ShardscopeApp() {}

    /**
     * Opens the window, and returns when it has closed and the cluster has stopped.
     *
     * @param folder holds the local cluster and the preferences, in place of the user's own folder
     */
    public static void open(Optional<Path> folder) {
        // JavaFX warns that it is on the class path, where Connector/J and gRPC oblige the app to be.
        JAVAFX_LOG.setFilter(
                record -> !String.valueOf(record.getMessage()).startsWith("Unsupported JavaFX configuration"));
        AppData data = folder.map(AppData::in).orElseGet(AppData::standard);
        // Platform threads, since a long computation would hold up the virtual threads that poll.
        ExecutorService background = Executors.newCachedThreadPool(
                Thread.ofPlatform().name("task-", 1).daemon().factory());
        FxExecutor foreground = new FxExecutor();
        Tasks tasks = new Tasks(background, foreground);
        ClusterSource source = new LocalClusterSource(data);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(background, source)));
        // The servers start while JavaFX does.
        CurrentCluster cluster = new CurrentCluster(source, tasks);
        Preferences preferences = new Preferences(data.root().resolve(Preferences.FILE));
        CompletableFuture<ConnectionState> closed = new CompletableFuture<>();
        try {
            Platform.startup(() -> {
                try {
                    foreground.start();
                    Stage stage = new Stage();
                    stage.setOnHidden(
                            _ -> closed.complete(cluster.stateProperty().get()));
                    Shell.show(stage, cluster, preferences, tasks);
                } catch (RuntimeException | LinkageError e) {
                    closed.completeExceptionally(e);
                }
            });
            if (closed.join() instanceof ConnectionState.Open) {
                // The screens have told their work to stop, and an interrupt would cut its tidying short.
                background.shutdown();
                awaitTasks(background);
            }
        } finally {
            stop(background, source);
        }
    }

    private static void stop(ExecutorService background, ClusterSource source) {
        background.shutdownNow();
        awaitTasks(background);
        source.close();
    }

    private static void awaitTasks(ExecutorService background) {
        try {
            var _ = background.awaitTermination(TIDY_UP.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
