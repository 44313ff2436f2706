package org.shardscope.engine.tablet.server;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.support.Deadline;
import org.shardscope.client.support.Waiting;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerConnection;

/** Runs control work on a tablet's current process, and gives up on one that is frozen or too slow. */
public final class ServerControl implements AutoCloseable {
    private static final Duration LIMIT = Duration.ofSeconds(15);
    private static final Duration FREEZE_CHECK = Duration.ofMillis(100);

    private final ServerKeeper keeper;
    private @Nullable MysqlServer process;
    private @Nullable ControlConnection connection;

    public ServerControl(ServerKeeper keeper) {
        this.keeper = keeper;
    }

    public void run(Consumer<ServerConnection> work) {
        ask(server -> {
            work.accept(server);
            return true;
        });
    }

    public synchronized <T> T ask(Function<ServerConnection, T> work) {
        MysqlServer current = keeper.server();
        if (connection == null || !current.equals(process)) {
            close();
            process = current;
            connection = new ControlConnection(current.address());
        }
        ControlConnection open = connection;
        Future<T> answer = CompletableFuture.supplyAsync(() -> open.use(work), Thread::startVirtualThread);
        Deadline deadline = Deadline.after(LIMIT);
        while (!Waiting.untilDone(FREEZE_CHECK, answer)) {
            if (Thread.currentThread().isInterrupted() || current.isFrozen() || deadline.hasPassed()) {
                throw giveUp(current);
            }
        }
        if (answer.state() == Future.State.FAILED) {
            throw answer.exceptionNow() instanceof RuntimeException cause
                    ? cause
                    : new IllegalStateException(answer.exceptionNow());
        }
        return answer.resultNow();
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
