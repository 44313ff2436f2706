package org.shardscope.app.check.view;

import java.nio.file.Files;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleObjectProperty;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.check.CheckFormat;
import org.shardscope.app.check.CheckVerdicts;
import org.shardscope.app.check.GatewayCheck;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Words;
import org.shardscope.engine.plan.vitess.VitessVersion;
import org.shardscope.engine.value.SqlText;

/** A check of all that the local gateway gets between Start and Stop. */
final class CheckViewModel {
    sealed interface State {}

    record Idle() implements State {}

    record Starting() implements State {}

    record Failed(String reason) implements State {}

    record Reported(CheckVerdicts result, boolean running) implements State {}

    final ObjectProperty<VitessVersion> version = new SimpleObjectProperty<>(VitessVersion.LATEST);
    private final ReadOnlyObjectWrapper<State> state = new ReadOnlyObjectWrapper<>(new Idle());
    private final ScreenContext context;
    private final BackgroundTask task;
    private @Nullable GatewayCheck check;

    CheckViewModel(ScreenContext context) {
        this.context = context;
        task = context.lifetime().task(context.tasks());
        context.lifetime().own(this::abandon);
    }

    ReadOnlyObjectProperty<State> stateProperty() {
        return state.getReadOnlyProperty();
    }

    void start() {
        abandon();
        state.set(new Starting());
        VitessVersion chosen = version.get();
        task.run(
                () -> {
                    GatewayCheck started = new GatewayCheck(context.connection().client(), chosen);
                    return Map.entry(started, started.read());
                },
                started -> {
                    check = started.getKey();
                    state.set(new Reported(CheckVerdicts.of(started.getValue()), true));
                },
                this::fail);
    }

    void refresh() {
        if (check instanceof GatewayCheck running && !task.runningProperty().get()) {
            task.run(running::read, report -> state.set(new Reported(CheckVerdicts.of(report), true)), this::fail);
        }
    }

    void stop() {
        if (check instanceof GatewayCheck running) {
            check = null;
            task.run(running::end, report -> state.set(new Reported(CheckVerdicts.of(report), false)), this::fail);
        }
    }

    /** The file's ending chooses the form. */
    void save() {
        if (state.get() instanceof Reported(CheckVerdicts result, var _)) {
            context.dialogs()
                    .saveFile("Save the report as .txt, .json or .xml", "vitess-check.txt")
                    .ifPresent(file -> {
                        String name = file.toString().toLowerCase(Locale.ROOT);
                        CheckFormat format = name.endsWith(".json")
                                ? CheckFormat.JSON
                                : name.endsWith(".xml") ? CheckFormat.JUNIT : CheckFormat.TEXT;
                        Optional<String> error = Optional.of("The gateway got no statement.")
                                .filter(_ -> result.report().statements() == 0);
                        context.tasks()
                                .run(
                                        () -> Files.write(file, SqlText.encode(format.write(result, error))),
                                        _ -> {},
                                        failure -> context.dialogs().error("The report was not saved", failure));
                    });
        }
    }

    private void fail(Exception failure) {
        abandon();
        state.set(new Failed(Words.reason(failure)));
    }

    private void abandon() {
        if (check instanceof GatewayCheck running) {
            check = null;
            // If this fails, the gateway ends it later.
            context.tasks().run(running::end, _ -> {}, _ -> {});
        }
    }
}
