package org.shardscope.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dirs.ProjectDirectories;
import java.io.IOException;
import java.nio.file.Path;
import java.util.logging.FileHandler;
import java.util.logging.LogManager;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import org.shardscope.engine.tablet.Folders;

/** Sends the log to a file in place of the console. */
final class LogFile {
    private static final int FILE_BYTES = 4 << 20;
    private static final int FILES_KEPT = 2;

    private LogFile() {}

    static Path folder() {
        return Path.of(ProjectDirectories.from("org", "", "Shardscope").dataLocalDir, "logs");
    }

    static void install() {
        System.setProperty("java.util.logging.SimpleFormatter.format", "%1$tF %1$tT.%1$tL %4$s %3$s: %5$s%6$s%n");
        try {
            Folders.createPrivate(folder());
            // Each process that runs at the same time gets its own number for %u.
            String pattern = folder().toString().replace("%", "%%") + "/shardscope-%u.%g.log";
            FileHandler file = new FileHandler(pattern, FILE_BYTES, FILES_KEPT, true);
            file.setEncoding(UTF_8.name());
            file.setFormatter(new SimpleFormatter());
            LogManager.getLogManager().reset();
            Logger.getLogger("").addHandler(file);
            // JavaFX throws on its own thread when a signal ends the process in the middle of a frame.
            Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> System.getLogger(LogFile.class.getName())
                    .log(System.Logger.Level.ERROR, "Uncaught in " + thread.getName(), failure));
        } catch (IOException e) {
            System.err.println("shardscope: Cannot write in " + folder() + ", so the log goes to the console.");
        }
    }
}
