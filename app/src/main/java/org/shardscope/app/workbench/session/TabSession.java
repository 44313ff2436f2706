package org.shardscope.app.workbench.session;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyBooleanWrapper;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.sql.Dialect;

/** A tab's session as the JavaFX thread sees it: work runs on it in the background, one piece at a time. */
public final class TabSession {
    private static final System.Logger LOG = System.getLogger(TabSession.class.getName());

    public enum Transaction {
        NONE,
        OPEN,
        LOST
    }

    public interface Work<T> {
        T run(GuardedSession session) throws ClusterException, IOException;
    }

    private final GuardedSession session;
    private final Tasks tasks;
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private final ReadOnlyBooleanWrapper busy = new ReadOnlyBooleanWrapper();
    private final ReadOnlyStringWrapper target;
    private final ReadOnlyObjectWrapper<Transaction> transaction = new ReadOnlyObjectWrapper<>(Transaction.NONE);
    private final ReadOnlyObjectWrapper<Dialect> dialect;
    private boolean closed;

    public TabSession(GuardedSession session, Tasks tasks) {
        this.session = session;
        this.tasks = tasks;
        target = new ReadOnlyStringWrapper(session.target());
        dialect = new ReadOnlyObjectWrapper<>(session.dialect());
        session.onMove(() -> tasks.foreground().execute(() -> target.set(session.target())));
    }

    /** Once the session is closed, work is dropped and no callback runs. */
    public <T> void submit(Work<T> work, Consumer<T> onSuccess, Consumer<Exception> onFailure) {
        if (closed) {
            return;
        }
        waiting.add(() -> tasks.run(
                () -> work.run(session),
                result -> finish(() -> onSuccess.accept(result)),
                failure -> finish(() -> onFailure.accept(failure))));
        if (!busy.get()) {
            session.resume();
            busy.set(true);
            waiting.remove().run();
        }
    }

    /** Moves the session. If that fails, work that was waiting for the new target is not sent to the old. */
    public void retarget(String wanted, Consumer<Exception> onFailure) {
        submit(guarded -> guarded.execute("USE " + SqlSession.quoteName(wanted), 0), _ -> {}, failure -> {
            var _ = session.halt();
            tasks.foreground().execute(() -> onFailure.accept(failure));
        });
    }

    private void finish(Runnable callback) {
        if (closed) {
            return;
        }
        target.set(session.target());
        dialect.set(session.dialect());
        transaction.set(
                session.transactionLost()
                        ? Transaction.LOST
                        : session.inTransaction() ? Transaction.OPEN : Transaction.NONE);
        try {
            callback.run();
        } finally {
            Runnable next = waiting.poll();
            if (next == null) {
                busy.set(false);
            } else {
                // A cancel also holds for the work that was waiting.
                if (!session.halted()) {
                    session.resume();
                }
                next.run();
            }
        }
    }

    /** Stops the running statement and keeps the rest from being sent. {@code onStuck} is told why it runs on. */
    public void cancel(Consumer<String> onStuck) {
        if (busy.get()) {
            tasks.run(session.halt(), _ -> {}, failure -> onStuck.accept(Words.reason(failure)));
        }
    }

    public void disconnect() {
        tasks.background().execute(session::disconnect);
    }

    public void close() {
        closed = true;
        waiting.clear();
        Callable<Boolean> stop = session.halt();
        tasks.background().execute(() -> {
            try (session) {
                stop.call();
            } catch (Exception e) {
                LOG.log(Level.DEBUG, "A closed tab's statement may run on", e);
            }
        });
    }

    public ReadOnlyBooleanProperty busyProperty() {
        return busy.getReadOnlyProperty();
    }

    public ReadOnlyStringProperty targetProperty() {
        return target.getReadOnlyProperty();
    }

    public ReadOnlyObjectProperty<Transaction> transactionProperty() {
        return transaction.getReadOnlyProperty();
    }

    public ReadOnlyObjectProperty<Dialect> dialectProperty() {
        return dialect.getReadOnlyProperty();
    }
}
