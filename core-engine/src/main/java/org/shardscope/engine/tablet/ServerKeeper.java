package org.shardscope.engine.tablet;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.shardscope.engine.wire.ServerAddress;
import org.shardscope.engine.wire.ServerConnection;

/** Keeps one server running, on the port that it first got. */
final class ServerKeeper implements Parallel.Service {
    private static final System.Logger LOG = System.getLogger(ServerKeeper.class.getName());
    private static final Duration CHECK_INTERVAL = Duration.ofMillis(200);
    private static final Duration LONGEST_RETRY_PAUSE = Duration.ofSeconds(10);

    private final ServerBinary binary;
    private final ServerSettings settings;
    private final Periodic watcher;
    private volatile MysqlServer server;
    private volatile Runnable restartListener = () -> {};
    private Consumer<ServerConnection> role = _ -> {};
    private Duration retryPause = Duration.ZERO;
    private long failedAt;
    private boolean closed;

    ServerKeeper(ServerBinary binary, ServerSettings settings) {
        this.binary = binary;
        server = MysqlServer.start(binary, settings);
        this.settings = settings.onPort(server.port());
        watcher = new Periodic("restart of the server in " + settings.folder(), CHECK_INTERVAL, this::revive);
    }

    MysqlServer server() {
        return server;
    }

    /** Gives the server its role, now and after every restart. */
    synchronized void assume(Consumer<ServerConnection> newRole) {
        role = newRole;
        applyRole(server.address());
    }

    void onRestart(Runnable listener) {
        restartListener = listener;
    }

    ServerFolder folder() {
        return settings.folder();
    }

    /** Restarts the server on the draft data directory in its folder. */
    synchronized void adoptDraft(List<String> statements) throws IOException {
        if (!closed) {
            server.kill();
            folder().adoptDraft(statements);
            restart();
        }
    }

    private synchronized void revive() {
        if (closed
                || server.isAlive()
                || (retryPause.isPositive() && System.nanoTime() - failedAt < retryPause.toNanos())) {
            return;
        }
        LOG.log(Level.WARNING, "The server in " + folder() + " has ended; starting it again");
        try {
            restart();
            retryPause = Duration.ZERO;
        } catch (RuntimeException e) {
            failedAt = System.nanoTime();
            Duration longer = retryPause.multipliedBy(2).plus(CHECK_INTERVAL);
            retryPause = longer.compareTo(LONGEST_RETRY_PAUSE) < 0 ? longer : LONGEST_RETRY_PAUSE;
            throw e;
        }
    }

    private void restart() {
        if (!folder().hasData()) {
            throw new ClusterException("The data directory " + folder().data() + " is gone.");
        }
        MysqlServer started = MysqlServer.start(binary, settings);
        try {
            if (started.port() != settings.preferredPort()) {
                throw new ClusterException("Another program has taken port " + settings.preferredPort() + ".");
            }
            applyRole(started.address());
        } catch (RuntimeException e) {
            started.close();
            throw e;
        }
        server = started;
        restartListener.run();
    }

    private void applyRole(ServerAddress address) {
        try (ServerConnection connection = ServerConnection.open(address)) {
            role.accept(connection);
        }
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
