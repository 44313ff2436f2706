package org.shardscope.app.collation.migration.view;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.util.List;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.ProgressBar;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.collation.controls.CollationPicker;
import org.shardscope.app.collation.controls.ExplorerParts;
import org.shardscope.app.collation.migration.MigrationCheck.Progress;
import org.shardscope.app.collation.migration.MigrationFindings;
import org.shardscope.app.collation.migration.view.MigrationViewModel.Done;
import org.shardscope.app.collation.migration.view.MigrationViewModel.Failed;
import org.shardscope.app.collation.migration.view.MigrationViewModel.Phase;
import org.shardscope.app.collation.migration.view.MigrationViewModel.Running;
import org.shardscope.app.collation.migration.view.MigrationViewModel.State;
import org.shardscope.app.collation.server.SessionSource;
import org.shardscope.app.ui.Choices;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Screen;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Widgets;

/** The Migration check tab. */
public final class MigrationTab implements Screen {
    private final MigrationViewModel model;
    private final VBox root = new VBox();
    private final ProgressBar bar = new ProgressBar(0);
    private final Label activity = Widgets.muted("");
    private final VBox progress;

    /** The first keyspace is chosen at first. */
    public MigrationTab(SessionSource sessions, List<String> keyspaces, Tasks tasks) {
        model = new MigrationViewModel(sessions, keyspaces.getFirst(), tasks);
        StateView checking = StateView.loading("Checking", "");
        bar.setPrefWidth(360);
        checking.getChildren().addAll(bar, activity);
        progress = ExplorerParts.filling(checking);
        root.getStyleClass().add("explorer-tab");
        root.getChildren().addAll(ExplorerParts.card(controls(keyspaces)), new VBox());
        model.stateProperty().subscribe(this::show);
    }

    private HBox controls(List<String> keyspaces) {
        ComboBox<String> keyspace = new ComboBox<>(FXCollections.observableArrayList(keyspaces));
        keyspace.valueProperty().bindBidirectional(model.databaseProperty());
        ComboBox<String> table = new ComboBox<>(model.tables());
        table.setId("migration-table");
        table.setConverter(Choices.worded(name -> name.equals(MigrationViewModel.ALL_TABLES) ? "All tables" : name));
        table.valueProperty().bindBidirectional(model.tableProperty());
        ObservableValue<Boolean> running = model.stateProperty().map(Running.class::isInstance);
        Button start = Widgets.button("Check", Feather.PLAY, model::start);
        start.setId("check-migration");
        start.getStyleClass().add(Styles.ACCENT);
        start.disableProperty().bind(running);
        Button cancel = Widgets.button("Cancel", Feather.SQUARE, model::cancel);
        cancel.disableProperty().bind(running.map(isRunning -> !isRunning));
        return Layouts.row(
                ExplorerParts.labelled("Keyspace", keyspace),
                ExplorerParts.labelled("Table", table),
                ExplorerParts.labelled("Convert to", new CollationPicker("target-collation", model.targetProperty())),
                new Spacer(),
                cancel,
                start);
    }

    private void show(State state) {
        Node content =
                switch (state) {
                    case Phase.READY ->
                        ExplorerParts.filling(
                                StateView.empty(
                                        Feather.SHUFFLE,
                                        "Rehearse a change of collation",
                                        "The check finds what would fail, be lost or answer differently, on one shard or across them, and writes the ALTERs. It reads every row and changes nothing."));
                    case Phase.CANCELLED ->
                        ExplorerParts.filling(StateView.empty(Feather.SQUARE, "Cancelled", "Nothing was changed."));
                    case Running(Progress now) -> {
                        bar.setProgress(now.fraction());
                        activity.setText(now.toString());
                        yield progress;
                    }
                    case Done(MigrationFindings findings) -> Layouts.growing(new FindingsView(findings));
                    case Failed(String reason) ->
                        ExplorerParts.filling(StateView.error("The check did not finish", reason));
                };
        if (!root.getChildren().contains(content)) {
            root.getChildren().set(1, content);
        }
    }

    @Override
    public Node view() {
        return root;
    }

    @Override
    public void shown() {
        model.readTables();
    }

    @Override
    public void close() {
        model.cancel();
    }
}
