package org.shardscope.engine.tablet.server;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Starts programs that cannot outlive this JVM, however it ends. */
public final class ChildProcess {
    /**
     * The shell becomes the program, and leaves a watcher on the pipe that is its standard input. Only this JVM
     * holds the other end, so the read returns when the JVM is gone.
     */
    private static final String WATCHED = """
            exec 3<&0
            (trap '' HUP INT TERM; read -r _ <&3; kill -KILL $$) >/dev/null 2>&1 &
            umask 077
            exec "$@" </dev/null 3<&-
            """;

    private ChildProcess() {}

    /**
     * The child stays in this JVM's session. Linux shares the processor between sessions first, so in a session of
     * its own a child's niceness would have no effect.
     */
    static Process start(List<String> command, Path workingDirectory, Path log) throws IOException {
        List<String> watched = new ArrayList<>(List.of("/bin/sh", "-c", WATCHED, "shardscope-watcher"));
        watched.addAll(command);
        return new ProcessBuilder(watched)
                .directory(workingDirectory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(log.toFile()))
                .start();
    }

    /** Java itself can send only TERM and KILL. */
    public static void signal(long pid, String name) throws IOException {
        Process kill = new ProcessBuilder("/bin/sh", "-c", "kill -" + name + " " + pid).start();
        if (kill.onExit().join().exitValue() != 0) {
            throw new IOException("process " + pid + " is gone");
        }
    }

    /** Empty where the system does not tell. */
    static Optional<Boolean> isStopped(long pid) {
        try {
            String status = Files.readString(Path.of("/proc", String.valueOf(pid), "stat"));
            return Optional.of(Character.toUpperCase(status.charAt(status.lastIndexOf(')') + 2)) == 'T');
        } catch (IOException noProcFileSystem) {
            return Optional.empty();
        }
    }

    /** Sets how far below this JVM a child is scheduled, where the system allows it. Only root may raise one. */
    static void renice(long pid, int niceness) throws IOException {
        // Linux schedules each thread by itself.
        String script = "renice $(($(nice) + $2)) -p $(ls /proc/$1/task || echo $1)";
        new ProcessBuilder("/bin/sh", "-c", script, "shardscope-renice", String.valueOf(pid), String.valueOf(niceness))
                .redirectErrorStream(true)
                .redirectOutput(Redirect.DISCARD)
                .start();
    }

    /** Both servers refuse to run as root unless they are told to. */
    static List<String> userOption() {
        return new UnixSystem().getUid() == 0 ? List.of("--user=root") : List.of();
    }
}
