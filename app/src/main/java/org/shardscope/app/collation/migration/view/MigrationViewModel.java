package org.shardscope.app.collation.migration.view;

import java.util.List;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.shardscope.app.collation.migration.MigrationCheck;
import org.shardscope.app.collation.migration.MigrationCheck.Progress;
import org.shardscope.app.collation.migration.MigrationCheck.Request;
import org.shardscope.app.collation.migration.MigrationFindings;
import org.shardscope.app.collation.migration.ScanLimits;
import org.shardscope.app.collation.server.SessionSource;
import org.shardscope.app.collation.server.TextSchema;
import org.shardscope.app.collation.text.CollationNames;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Words;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.collations.Collation;
import org.shardscope.collations.ServerKind;

/** What to check, and how far the check has come. */
final class MigrationViewModel {
    /** No table has this name. */
    static final String ALL_TABLES = "";

    sealed interface State {}

    enum Phase implements State {
        READY,
        CANCELLED
    }

    record Running(Progress progress) implements State {}

    record Done(MigrationFindings findings) implements State {}

    record Failed(String reason) implements State {}

    private final SessionSource sessions;

    private final BackgroundTask reading;
    private final BackgroundTask checking;
    private final StringProperty database;
    private final StringProperty table = new SimpleStringProperty(ALL_TABLES);
    private final ObservableList<String> tables = FXCollections.observableArrayList(ALL_TABLES);
    private final ObjectProperty<Collation> target = new SimpleObjectProperty<>(CollationNames.usual(ServerKind.MYSQL));
    private final ReadOnlyObjectWrapper<State> state = new ReadOnlyObjectWrapper<>(Phase.READY);

    MigrationViewModel(SessionSource sessions, String firstDatabase, Tasks tasks) {
        this.sessions = sessions;

        reading = tasks.newTask();
        checking = tasks.newTask();
        database = new SimpleStringProperty(firstDatabase);
        database.addListener((_, _, _) -> {
            stop(Phase.READY);
            readTables();
        });
        table.addListener((_, _, _) -> stop(Phase.READY));
        target.map(Collation::name).addListener((_, _, _) -> stop(Phase.READY));
    }

    StringProperty databaseProperty() {
        return database;
    }

    StringProperty tableProperty() {
        return table;
    }

    ObservableList<String> tables() {
        return tables;
    }

    ObjectProperty<Collation> targetProperty() {
        return target;
    }

    ReadOnlyObjectProperty<State> stateProperty() {
        return state.getReadOnlyProperty();
    }

    /** Also learns the kind of server, whose collations are the possible targets. */
    void readTables() {
        String name = database.get();
        reading.run(
                () -> {
                    try (SqlSession session = sessions.open(name)) {
                        return TextSchema.read(session, name);
                    }
                },
                this::offer,
                failure -> {
                    if (!checking.runningProperty().get()) {
                        state.set(new Failed(Words.reason(failure)));
                    }
                });
    }

    private void offer(TextSchema schema) {
        target.set(CollationNames.counterpart(target.get(), schema.server().kind()));
        List<String> names = schema.tables().stream().map(TableStructure::name).toList();
        if (!names.equals(tables.subList(1, tables.size()))) {
            String chosen = table.get();
            table.set(ALL_TABLES);
            tables.remove(1, tables.size());
            tables.addAll(names);
            table.set(names.contains(chosen) ? chosen : ALL_TABLES);
        }
    }

    void start() {
        stop(new Running(new Progress("Reading the schema", 0, 0)));

        List<String> chosen = table.get().equals(ALL_TABLES) ? List.of() : List.of(table.get());
        Request request = new Request(database.get(), chosen, target.get().name(), ScanLimits.DEFAULT);
        checking.<Progress, MigrationFindings>run(
                progress -> {
                    MigrationCheck check = new MigrationCheck(sessions, request, progress);
                    progress.onCancel(check::cancel);
                    return check.run();
                },
                progress -> state.set(new Running(progress)),
                findings -> state.set(new Done(findings)),
                failure -> state.set(new Failed(Words.reason(failure))));
    }

    void cancel() {
        stop(Phase.CANCELLED);
    }

    private void stop(State next) {
        checking.cancel();

        state.set(next);
    }
}
