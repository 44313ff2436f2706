package org.shardscope.app.monitor;

import java.time.Duration;
import java.util.Optional;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleBooleanProperty;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.monitor.backfill.Backfill;
import org.shardscope.app.monitor.backfill.BackfillLimits;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Words;
import org.shardscope.client.topology.Keyspace;

/** Starts and stops the backfill, and says where it stands. */
final class BackfillViewModel {
    static final Duration DURATION = Duration.ofSeconds(60);

    sealed interface State {}

    enum Idle implements State {
        /** This is no local cluster with the backfill's table, or that is not known yet. */
        UNAVAILABLE,
        READ_ONLY,
        READY
    }

    record Running(Backfill.Progress progress) implements State {}

    record Finished(Backfill.Outcome outcome) implements State {}

    record Failed(String reason) implements State {}

    private final ReadOnlyObjectWrapper<State> state = new ReadOnlyObjectWrapper<>(Idle.UNAVAILABLE);
    private final BooleanProperty ignoreThrottler = new SimpleBooleanProperty();
    private final ClusterConnection connection;
    private final Optional<Keyspace> keyspace;
    private final Tasks tasks;
    private Optional<Backfill> current = Optional.empty();

    BackfillViewModel(ScreenContext context) {
        connection = context.connection();
        tasks = context.tasks();
        context.lifetime().own(this::stop);
        keyspace = connection
                .topology()
                .current()
                .mainKeyspace()
                .filter(_ -> connection.capabilities().managesServers());
        context.lifetime().watch(connection.readOnlyProperty(), _ -> {
            if (state.get() != Idle.UNAVAILABLE && !(state.get() instanceof Running)) {
                state.set(idle());
            }
        });
        ignoreThrottler.addListener(
                (_, _, ignore) -> current.ifPresent(backfill -> backfill.setIgnoreThrottler(ignore)));
    }

    void lookForTable() {
        tasks.run(
                () -> keyspace.isPresent() && Backfill.canRunIn(connection.client(), keyspace.get()),
                found -> state.set(found ? idle() : Idle.UNAVAILABLE),
                this::fail);
    }

    private Idle idle() {
        return connection.readOnly() ? Idle.READ_ONLY : Idle.READY;
    }

    ReadOnlyObjectProperty<State> stateProperty() {
        return state.getReadOnlyProperty();
    }

    ReadOnlyBooleanProperty readOnlyProperty() {
        return connection.readOnlyProperty();
    }

    BooleanProperty ignoreThrottlerProperty() {
        return ignoreThrottler;
    }

    void startOrStop() {
        if (state.get() instanceof Running) {
            stop();
        } else {
            keyspace.flatMap(known -> connection.topology().current().keyspace(known.name()))
                    .ifPresent(this::start);
        }
    }

    private void stop() {
        current.ifPresent(Backfill::stop);
    }

    private void start(Keyspace target) {
        Backfill backfill = new Backfill(connection, target.name(), BackfillLimits.of(target, DURATION));
        backfill.setIgnoreThrottler(ignoreThrottler.get());
        current = Optional.of(backfill);
        state.set(new Running(new Backfill.Progress(Backfill.Phase.WRITING, 0, 0, DURATION)));
        tasks.run(
                () -> backfill.run(progress -> tasks.foreground().execute(() -> state.set(new Running(progress)))),
                outcome -> state.set(new Finished(outcome)),
                this::fail);
    }

    private void fail(Exception failure) {
        state.set(new Failed(Words.reason(failure)));
    }
}
