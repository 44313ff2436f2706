package org.shardscope.app.collation.compare;

import java.util.Optional;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.value.ObservableValue;
import org.shardscope.app.collation.compare.StringCompareViewModel.Compared;
import org.shardscope.app.collation.server.ServerCheck;
import org.shardscope.app.collation.server.SessionSource;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Words;
import org.shardscope.client.sql.SqlSession;

/** A server's answer to the comparison on show. It is dropped as soon as the comparison changes. */
public final class ServerCheckViewModel {
    sealed interface State {}

    enum Phase implements State {
        NOT_ASKED,
        ASKING
    }

    record Answered(ServerCheck check) implements State {}

    record Failed(String reason) implements State {}

    private final ReadOnlyObjectWrapper<State> state = new ReadOnlyObjectWrapper<>(Phase.NOT_ASKED);
    private final StringCompareViewModel comparison;
    private final ObservableValue<Optional<SessionSource>> server;
    private final BackgroundTask task;

    public ServerCheckViewModel(
            StringCompareViewModel comparison, ObservableValue<Optional<SessionSource>> server, Tasks tasks) {
        this.comparison = comparison;
        this.server = server;
        task = tasks.newTask();
        comparison.stateProperty().subscribe(_ -> {
            task.cancel();
            state.set(Phase.NOT_ASKED);
        });
    }

    ReadOnlyObjectProperty<State> stateProperty() {
        return state.getReadOnlyProperty();
    }

    void ask() {
        if (!(comparison.stateProperty().get() instanceof Compared compared)) {
            return;
        }
        Optional<SessionSource> sessions = server.getValue();
        if (sessions.isEmpty()) {
            state.set(new Failed("There is no server to ask until the connection is open."));
            return;
        }
        state.set(Phase.ASKING);
        task.run(
                () -> {
                    try (SqlSession session = sessions.get().open("")) {
                        return ServerCheck.run(
                                session,
                                compared.collation(),
                                compared.comparison().left().text(),
                                compared.comparison().right().text());
                    }
                },
                check -> state.set(new Answered(check)),
                failure -> state.set(new Failed(Words.reason(failure))));
    }
}
