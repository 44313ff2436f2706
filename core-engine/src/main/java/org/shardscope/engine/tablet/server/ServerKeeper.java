package org.shardscope.engine.tablet.server;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import org.shardscope.client.support.Worker;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.service.Service;

/**
 * Keeps one server running, on the port that it first got. A new process is read-only and follows nobody, so it can do
 * no harm before its shard gives it a role.
 */
public final class ServerKeeper implements Service {
    private static final System.Logger LOG = System.getLogger(ServerKeeper.class.getName());
    private static final Duration CHECK_INTERVAL = Duration.ofMillis(100);
    private static final Duration LONGEST_RETRY_PAUSE = Duration.ofSeconds(10);

    private final ServerBinary binary;

    private final Worker watcher;
    private volatile ServerSettings settings;
    private volatile MysqlServer server;
    /** While clients are sent to a process, no other may take its port. */
    private volatile boolean claimed;

    private Duration retryPause = Duration.ZERO;
    private long failedAt;
    private boolean closed;

    public ServerKeeper(ServerBinary binary, ServerSettings settings, Runnable onRestart) {
        this.binary = binary;

        server = MysqlServer.start(binary, settings);
        this.settings = settings.onPort(server.port());
        watcher = Worker.repeating("restart of the server in " + settings.folder(), CHECK_INTERVAL, () -> {
            if (revive()) {
                onRestart.run();
            }
        });
    }

    public MysqlServer server() {
        return server;
    }

    public ServerFolder folder() {
        return settings.folder();
    }

    /** Keeps the process from being replaced until {@link #release}. False if it has ended. */
    public boolean claim(MysqlServer process) {
        if (!process.isAlive()) {
            return false;
        }
        synchronized (this) {
            claimed = process.isAlive();
            return claimed;
        }
    }

    public void release() {
        claimed = false;
    }

    public boolean isClaimed() {
        return claimed;
    }

    public void setNiceness(int niceness) {
        if (niceness != settings.niceness()) {
            settings = settings.withNiceness(niceness);
            try {
                ChildProcess.renice(server.pid(), niceness);
            } catch (IOException e) {
                LOG.log(Level.DEBUG, "cannot change a server's priority before its next start", e);
            }
        }
    }

    /** Ends the server, which then starts again on the draft data directory in its folder. */
    public synchronized void adoptDraft(List<String> statements) throws IOException {
        if (!closed) {
            server.kill();
            folder().adoptDraft(statements);
        }
    }

    private synchronized boolean revive() {
        if (closed
                || claimed
                || server.isAlive()
                || (retryPause.isPositive() && System.nanoTime() - failedAt < retryPause.toNanos())) {
            return false;
        }
        LOG.log(Level.INFO, "Starting the server in " + folder() + " again");
        try {
            server = restart();
            retryPause = Duration.ZERO;
            return true;
        } catch (RuntimeException e) {
            failedAt = System.nanoTime();
            Duration longer = retryPause.multipliedBy(2).plus(CHECK_INTERVAL);
            retryPause = longer.compareTo(LONGEST_RETRY_PAUSE) < 0 ? longer : LONGEST_RETRY_PAUSE;
            throw e;
        }
    }

    private MysqlServer restart() {
        if (!folder().hasData()) {
            throw new EngineException("The data directory " + folder().data() + " is gone.");
        }
        MysqlServer started = MysqlServer.start(binary, settings);
        if (started.port() != settings.preferredPort()) {
            started.close();
            throw new EngineException("Another program has taken port " + settings.preferredPort() + ".");
        }
        return started;
    }

    @Override
    public void close() {
        watcher.close();
        synchronized (this) {
            closed = true;
            server.close();
        }
    }
}
