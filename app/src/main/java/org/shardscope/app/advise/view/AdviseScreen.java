package org.shardscope.app.advise.view;

import atlantafx.base.theme.Styles;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.beans.property.ObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.advise.ShardingAdvice;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.connections.profile.LocalProfile;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Page;
import org.shardscope.app.ui.Screen;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Widgets;

/** Chooses sharding keys for a schema and a workload, from files or from the connection. */
public final class AdviseScreen implements Screen {
    private final ScreenContext context;
    private final AdviseViewModel model;
    private final BorderPane body = new BorderPane();
    private final Button advise;
    private final Page page;

    /** {@code opener} saves a new local cluster as a connection, and switches to it. */
    public AdviseScreen(ScreenContext context, Consumer<LocalProfile> opener) {
        this.context = context;
        model = new AdviseViewModel(context, opener);
        advise = Widgets.button("Find keys", Feather.SEARCH, model::advise);
        advise.getStyleClass().add(Styles.ACCENT);
        advise.disableProperty().bind(model.stateProperty().map(AdviseViewModel.Working.class::isInstance));
        body.setTop(inputs());
        page = new Page("Sharding keys", "Which keys keep this workload on one shard", body, advise);
        page.getStylesheets()
                .add(Objects.requireNonNull(AdviseScreen.class.getResource("advise.css"))
                        .toExternalForm());
        model.stateProperty().subscribe(state -> body.setCenter(viewOf(state)));
    }

    private Node inputs() {
        boolean sharded = context.connection().client().capabilities().sharded();
        ComboBox<String> database = new ComboBox<>(model.databases);
        database.valueProperty().bindBidirectional(model.database);
        database.setPromptText("None");
        database.setMaxWidth(Double.MAX_VALUE);
        CheckBox sample = new CheckBox("Sample its rows");
        sample.selectedProperty().bindBidirectional(model.sample);
        sample.setTooltip(new Tooltip("Reads some rows of each table, to see how evenly a key would spread them."));
        String noVSchema = sharded ? "From the keyspace" : "None";
        HBox inputs = new HBox(
                field(sharded ? "Keyspace" : "Database", database),
                fileField(
                        "Schema",
                        model.schemaFile,
                        model.database.map(_ -> sharded ? "From the keyspace" : "From the database")),
                fileField(
                        "Workload",
                        model.workloadFile,
                        model.database.map(_ -> sharded ? "Gateway statistics" : "Server digests")),
                fileField(
                        "Current VSchema",
                        model.vschemaFile,
                        model.schemaFile.map(file -> file.isEmpty() ? noVSchema : "None")),
                sample);
        sample.setMinWidth(CheckBox.USE_PREF_SIZE);
        inputs.getStyleClass().add("advise-inputs");
        return inputs;
    }

    /** A button that shows the chosen file, or what is used without one. */
    private Node fileField(String title, ObjectProperty<Optional<Path>> file, ObservableValue<String> otherwise) {
        Button choose = Widgets.button(
                "",
                Feather.FOLDER,
                () -> context.dialogs().openFile(title).ifPresent(path -> file.set(Optional.of(path))));
        choose.setId("choose-" + title.replace(" ", ""));
        choose.setMnemonicParsing(false);
        choose.setTooltip(new Tooltip("Choose a file"));
        choose.textProperty()
                .bind(file.flatMap(chosen -> chosen.isPresent()
                                ? file.map(_ -> String.valueOf(chosen.get().getFileName()))
                                : otherwise)
                        .orElse("Choose a file"));
        choose.getStyleClass().add("file-button");
        choose.setMinWidth(0);
        choose.setMaxWidth(Double.MAX_VALUE);
        HBox.setHgrow(choose, Priority.ALWAYS);
        Button clear = Widgets.iconButton("Use no file", Feather.X, () -> file.set(Optional.empty()));
        Widgets.showWhile(clear, file.map(Optional::isPresent));
        HBox row = new HBox(choose, clear);
        row.getStyleClass().add("file-field");
        return field(title, row);
    }

    private static Node field(String title, Node control) {
        Label label = Widgets.label(title, Styles.TEXT_MUTED, "field-title");
        Widgets.labelFor(label, control);
        VBox field = new VBox(label, control);
        field.getStyleClass().add("advise-field");
        return Layouts.growing(field);
    }

    private Node viewOf(AdviseViewModel.State state) {
        return switch (state) {
            case AdviseViewModel.Idle _ ->
                StateView.empty(
                        Feather.KEY,
                        "Press Find keys",
                        "A workload is a .sql file, a slow or general log, a vtgate query log, or what this connection "
                                + "has counted. Its statements are only planned, never run.");
            case AdviseViewModel.Working _ -> StateView.working("Working", model.stepProperty(), model::cancel);
            case AdviseViewModel.Failed(String reason) -> StateView.error("There is no advice", reason);
            case AdviseViewModel.Advised(ShardingAdvice advice)
            when advice.statements().workload().executions() == 0 ->
                StateView.empty(
                        Feather.KEY,
                        "The workload has no statements",
                        "Run some queries on this connection, or choose a log or a .sql file as the workload.");
            case AdviseViewModel.Advised(ShardingAdvice advice) -> new AdvicePane(advice, model);
        };
    }

    @Override
    public Node view() {
        return page;
    }

    @Override
    public void shown() {
        advise.requestFocus();
    }
}
