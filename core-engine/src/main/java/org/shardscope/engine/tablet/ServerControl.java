package org.shardscope.engine.tablet;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerConnection;

/** Runs control work on a tablet's current process, and gives up on one that is frozen or too slow. */
final class ServerControl implements AutoCloseable {
    private static final Duration LIMIT = Duration.ofSeconds(15);
    private static final long POLL_MILLIS = 100;

    private final ServerKeeper keeper;
    private @Nullable MysqlServer process;
    private @Nullable ControlConnection connection;

    ServerControl(ServerKeeper keeper) {
        this.keeper = keeper;
    }

    void run(Consumer<ServerConnection> work) {
        ask(server -> {
            work.accept(server);
            return true;
        });
    }

    synchronized <T> T ask(Function<ServerConnection, T> work) {
        MysqlServer current = keeper.server();
        if (connection == null || !current.equals(process)) {
            close();
            process = current;
            connection = new ControlConnection(current.address());
        }
        ControlConnection open = connection;
        Future<T> answer = CompletableFuture.supplyAsync(() -> open.use(work), Thread::startVirtualThread);
        long start = System.nanoTime();
        while (true) {
            try {
                return answer.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
            } catch (ExecutionException e) {
                throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw giveUp(current);
            } catch (TimeoutException e) {
                if (current.isFrozen() || System.nanoTime() - start > LIMIT.toNanos()) {
                    throw giveUp(current);
                }
            }
        }
    }

    private SqlError giveUp(MysqlServer silent) {
        close();
        return new SqlError(ErrorCode.CONNECTION_LOST, "The server at " + silent.address() + " does not answer");
    }

    @Override
    public synchronized void close() {
        if (connection != null) {
            connection.close();
            connection = null;
        }
    }
}
