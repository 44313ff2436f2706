package org.shardscope.app.shell;

import com.sun.glass.ui.Application;
import java.io.FilterOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.logging.Logger;
import javafx.application.Platform;
import javafx.stage.Stage;
import org.shardscope.app.connections.AppData;
import org.shardscope.app.connections.secret.SystemKeychain;
import org.shardscope.app.ui.Tasks;

/** The life of the window and of the connections behind it. */
public final class ShardscopeApp {
    /** A field, because the logging framework forgets the filter of a logger that nobody holds. */
    private static final Logger JAVAFX_LOG = Logger.getLogger("javafx");

    private ShardscopeApp() {}

    /**
     * Opens the window, and returns when it has closed and its local clusters have stopped.
     *
     * @param folder holds the local cluster and all else that the app keeps, in place of the user's own folder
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
        WindowServices services = WindowServices.in(data, new SystemKeychain(), tasks);
        System.setErr(silentOnceEnding(System.err));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(background, services)));
        services.restore();
        CompletableFuture<Stage> closed = new CompletableFuture<>();
        try {
            Platform.startup(() -> {
                try {
                    // A dock matches windows to the menu entry by this name, for which JavaFX has no public call.
                    Application.GetApplication().setName("Shardscope");
                    foreground.start();
                    Stage stage = new Stage();
                    stage.setOnHidden(_ -> closed.complete(stage));
                    Shell.show(stage, services);
                } catch (RuntimeException | LinkageError e) {
                    closed.completeExceptionally(e);
                }
            });
            closed.join();
            // The screens have told their work to stop, and an interrupt would cut its tidying short.
            services.connections().stop();
            services.preferences().save();
        } finally {
            stop(background, services);
        }
    }

    /** JavaFX prints a stack trace when a signal ends the process in the middle of a frame, and before any hook of ours may run. */
    private static PrintStream silentOnceEnding(PrintStream console) {
        Thread neverRegistered = new Thread();
        OutputStream filtered = new FilterOutputStream(console) {
            @Override
            public void write(byte[] bytes, int offset, int length) {
                try {
                    Runtime.getRuntime().removeShutdownHook(neverRegistered);
                    console.write(bytes, offset, length);
                } catch (IllegalStateException _) {
                    // The hooks have begun.
                }
            }
        };
        return new PrintStream(filtered, true, console.charset());
    }

    private static void stop(ExecutorService background, WindowServices services) {
        background.shutdownNow();
        services.connections().stop();
    }
}
