package org.shardscope.app.advise.view;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.advise.ShardingAdvice;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.connections.profile.LocalProfile;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.value.SqlText;

/** The advisor's inputs, its run and what is done with the result. */
final class AdviseViewModel {
    sealed interface State {}

    record Idle() implements State {}

    record Working() implements State {}

    record Failed(String reason) implements State {}

    record Advised(ShardingAdvice advice) implements State {}

    final ObservableList<String> databases = FXCollections.observableArrayList();
    final ObjectProperty<@Nullable String> database = new SimpleObjectProperty<>();
    final ObjectProperty<Optional<Path>> schemaFile = new SimpleObjectProperty<>(Optional.empty());
    final ObjectProperty<Optional<Path>> workloadFile = new SimpleObjectProperty<>(Optional.empty());
    final ObjectProperty<Optional<Path>> vschemaFile = new SimpleObjectProperty<>(Optional.empty());
    final BooleanProperty sample = new SimpleBooleanProperty();

    private final ScreenContext context;
    private final Consumer<LocalProfile> opener;
    private final ReadOnlyObjectWrapper<State> state = new ReadOnlyObjectWrapper<>(new Idle());
    private final ReadOnlyStringWrapper notice = new ReadOnlyStringWrapper("");
    private final ReadOnlyStringWrapper step = new ReadOnlyStringWrapper("");
    private final BackgroundTask task;
    private State beforeWork = new Idle();

    AdviseViewModel(ScreenContext context, Consumer<LocalProfile> opener) {
        this.context = context;
        this.opener = opener;
        task = context.lifetime().task(context.tasks());
        // Sampling reads whole small tables, which on production is the user's to ask for.
        schemaFile.subscribe(
                file -> sample.set(file.isEmpty() && !context.connection().production()));
        context.tasks().run(this::listDatabases, this::offer, failure -> notice.set(Words.reason(failure)));
    }

    ReadOnlyObjectProperty<State> stateProperty() {
        return state.getReadOnlyProperty();
    }

    /** What the running work is doing. */
    ReadOnlyStringProperty stepProperty() {
        return step.getReadOnlyProperty();
    }

    /** What became of the last save. */
    ReadOnlyStringProperty noticeProperty() {
        return notice.getReadOnlyProperty();
    }

    private List<String> listDatabases() throws ClusterException {
        try (SqlSession session = context.connection().client().openSession("")) {
            return session.query("SHOW DATABASES").column(0).stream()
                    .filter(name -> !Catalog.isSystemSchema(name))
                    .toList();
        }
    }

    private void offer(List<String> names) {
        databases.setAll(names);
        database.set(context.connection()
                .topology()
                .current()
                .mainKeyspace()
                .map(keyspace -> keyspace.name())
                .or(() -> names.stream().findFirst())
                .orElse(null));
    }

    void advise() {
        AdviceRequest request = new AdviceRequest(
                Optional.ofNullable(database.get()).orElse(""),
                schemaFile.get(),
                workloadFile.get(),
                vschemaFile.get(),
                sample.get());
        notice.set("");
        start(
                progress -> request.run(context.connection().client(), progress),
                advice -> state.set(new Advised(advice)),
                failure -> state.set(new Failed(Words.reason(failure))));
    }

    /** Goes back to what was shown before. */
    void cancel() {
        if (task.runningProperty().get()) {
            task.cancel();
            state.set(beforeWork);
        }
    }

    void saveVSchema(ShardingAdvice.Option option) {
        save("Save the VSchema", "vschema.json", option.vschemas().toJson().strip() + "\n");
    }

    void saveTables(ShardingAdvice advice, ShardingAdvice.Option option) {
        save("Save the tables", "sharded-schema.sql", advice.schemaFor(option, false));
    }

    private void save(String title, String name, String text) {
        context.dialogs()
                .saveFile(title, name)
                .ifPresent(file -> context.tasks()
                        .run(
                                () -> Files.write(file, SqlText.encode(text)),
                                _ -> notice.set("Saved " + file.getFileName() + "."),
                                failure -> context.dialogs().error("The file was not saved", failure)));
    }

    void tryLocally(ShardingAdvice advice, ShardingAdvice.Option option) {
        context.dialogs()
                .chooseFolder("Choose where to put the new cluster")
                .ifPresent(parent -> start(
                        progress -> Trials.create(parent, advice, option, progress),
                        profile -> {
                            state.set(beforeWork);
                            opener.accept(profile);
                        },
                        failure -> {
                            state.set(beforeWork);
                            context.dialogs().error("The cluster was not made", failure);
                        }));
    }

    private <T> void start(BackgroundTask.Work<String, T> work, Consumer<T> onSuccess, Consumer<Exception> onFailure) {
        cancel();
        beforeWork = state.get();
        step.set("Starting");
        state.set(new Working());
        task.run(work, step::set, onSuccess, onFailure);
    }
}
