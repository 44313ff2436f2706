package org.shardscope.app.collation.audit.view;

import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.shardscope.app.collation.audit.Audit;
import org.shardscope.app.collation.server.SessionSource;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Words;

/** The audit of the chosen database. */
final class AuditViewModel {
    sealed interface State {}

    record Reading() implements State {}

    record Done(Audit audit) implements State {}

    record Failed(String reason) implements State {}

    private final ReadOnlyObjectWrapper<State> state = new ReadOnlyObjectWrapper<>(new Reading());
    private final SessionSource sessions;
    private final StringProperty database;
    private final BackgroundTask task;

    AuditViewModel(SessionSource sessions, String firstDatabase, Tasks tasks) {
        this.sessions = sessions;
        task = tasks.newTask();
        database = new SimpleStringProperty(firstDatabase);
        database.addListener((_, _, _) -> refresh());
    }

    StringProperty databaseProperty() {
        return database;
    }

    ReadOnlyObjectProperty<State> stateProperty() {
        return state.getReadOnlyProperty();
    }

    void refresh() {
        String name = database.get();
        state.set(new Reading());
        task.run(
                () -> Audit.run(sessions, name),
                audit -> state.set(new Done(audit)),
                failure -> state.set(new Failed(Words.reason(failure))));
    }
}
