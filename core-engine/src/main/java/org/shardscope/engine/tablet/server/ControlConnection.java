package org.shardscope.engine.tablet.server;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerAddress;
import org.shardscope.engine.wire.ServerConnection;

/** One thread's connection for work that repeats. It is opened when needed, and again after a failure. */
public final class ControlConnection implements AutoCloseable {
    private final ServerAddress address;
    private volatile @Nullable ServerConnection current;
    private volatile boolean closed;

    public ControlConnection(ServerAddress address) {
        this.address = address;
    }

    public <T> T use(Function<ServerConnection, T> work) {
        ServerConnection connection = current;
        if (connection == null || !connection.isOpen()) {
            connection = ServerConnection.open(address);
            current = connection;
        }
        if (closed) {
            connection.abort();
        }
        try {
            return work.apply(connection);
        } catch (SqlError e) {
            connection.close();
            throw e;
        }
    }

    /** May be called from any thread. */
    @Override
    public void close() {
        closed = true;
        ServerConnection connection = current;
        if (connection != null) {
            connection.abort();
        }
    }
}
