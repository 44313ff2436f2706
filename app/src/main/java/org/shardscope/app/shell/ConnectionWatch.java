package org.shardscope.app.shell;

import java.time.Duration;
import java.util.function.Consumer;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.Surveyor;
import org.shardscope.app.ui.Words;
import org.shardscope.client.net.ConnectFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.support.ClusterException;

/** Asks a connection now and then what it holds, so that the status bar does not show a dead one as alive. */
final class ConnectionWatch implements AutoCloseable {
    private static final Duration PERIOD = Duration.ofSeconds(15);

    /** A summary, or if it is not alive the reason. */
    record Beat(boolean alive, String text) {}

    private final Thread thread;

    /** The listener is called on the pulse's own thread. */
    ConnectionWatch(ClusterConnection connection, Consumer<Beat> listener) {
        thread = Thread.ofVirtual().name("pulse").start(() -> {
            try {
                while (beat(connection, listener)) {
                    Thread.sleep(PERIOD);
                }
            } catch (InterruptedException _) {
                // Closed.
            }
        });
    }

    /** Returns false once the login is refused, since trying on could get the account locked. */
    private static boolean beat(ClusterConnection connection, Consumer<Beat> listener) {
        try {
            listener.accept(new Beat(true, summary(connection)));
            return true;
        } catch (ClusterException e) {
            listener.accept(new Beat(false, Words.reason(e)));
            return !ConnectFailure.isRefusedLogin(e);
        }
    }

    private static String summary(ClusterConnection connection) throws ClusterException {
        if (!connection.capabilities().sharded()) {
            try (SqlSession session = connection.client().openSession("")) {
                return "Version " + session.query("SELECT VERSION()").column(0).getFirst();
            }
        }
        return connection
                        .local()
                        .map(cluster -> cluster.serverDescription() + "  ·  ")
                        .orElse("")
                + Surveyor.summary(connection.client().topology(), "  ·  ");
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
