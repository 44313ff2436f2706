package org.shardscope.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.logging.ConsoleHandler;
import java.util.logging.FileHandler;
import java.util.logging.Handler;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.connections.AppData;
import org.shardscope.client.support.Folders;
import org.shardscope.engine.service.Build;

/** Sends the log to a file in place of the console. A command that logs nothing touches no file. */
final class LogFile extends Handler {
    private static final int FILE_BYTES = 4 << 20;
    private static final int FILES_KEPT = 2;

    private @Nullable Handler file;

    private boolean closed;

    private LogFile() {}

    static void install() {
        System.setProperty("java.util.logging.SimpleFormatter.format", "%1$tF %1$tT.%1$tL %4$s %3$s: %5$s%6$s%n");
        LogManager.getLogManager().reset();
        Logger.getLogger("").addHandler(new LogFile());
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> System.getLogger(LogFile.class.getName())
                .log(System.Logger.Level.ERROR, "Uncaught in " + thread.getName(), failure));
    }

    /** Begins the log of a long run with what a report of a fault needs. */
    static void noteStart() {
        System.getLogger(LogFile.class.getName())
                .log(
                        System.Logger.Level.INFO,
                        "{0} starts on Java {1}, {2} {3}",
                        Build.DESCRIPTION,
                        Runtime.version(),
                        System.getProperty("os.name"),
                        System.getProperty("os.arch"));
    }

    @Override
    public synchronized void publish(LogRecord record) {
        if (closed) {
            return;
        }
        if (file == null) {
            file = open();
        }
        file.publish(record);
    }

    private static Handler open() {
        try {
            Folders.createPrivate(AppData.logs());
            // Each process that runs at the same time gets its own number for %u.
            String pattern = AppData.logs().toString().replace("%", "%%") + "/shardscope-%u.%g.log";
            FileHandler handler = new FileHandler(pattern, FILE_BYTES, FILES_KEPT, true);
            handler.setEncoding(UTF_8.name());
            handler.setFormatter(new SimpleFormatter());
            return handler;
        } catch (IOException e) {
            System.err.println("shardscope: Cannot write in " + AppData.logs() + ", so the log goes to the console.");
            return new ConsoleHandler();
        }
    }

    @Override
    public void flush() {
        // Each record is flushed as it is written.
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (file != null) {
            file.close();
        }
    }
}
