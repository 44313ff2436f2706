package org.shardscope.app.workbench;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Orientation;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SplitPane;
import javafx.scene.control.Tooltip;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Page;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.Screen;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.workbench.editor.SqlEditor;
import org.shardscope.app.workbench.editor.SqlStatement;
import org.shardscope.app.workbench.plan.PlanPanel;
import org.shardscope.client.topology.Keyspace;

/** The schema beside a SQL editor, with the result and the plan side by side below it. */
public final class WorkbenchScreen implements Screen {
    private final WorkbenchViewModel model;
    private final SqlEditor editor;
    private final Page page;
    private boolean keyHeld;

    public WorkbenchScreen(ClusterConnection connection, Tasks tasks) {
        String keyspace =
                connection.topology().mainKeyspace().map(Keyspace::name).orElse("");
        List<Example> examples = keyspace.equals(Example.KEYSPACE) ? Example.ALL : List.of();
        editor = new SqlEditor(examples.isEmpty() ? "" : examples.getFirst().sql(), tasks);
        SchemaList schema = new SchemaList(connection, tasks, editor::append);
        model = new WorkbenchViewModel(
                new WorkbenchSession(connection.client()::openSession, keyspace), tasks, schema::refresh);

        Panel editorPanel = new Panel("SQL", editor, target(), new Spacer(), transaction());
        SplitPane output = split(
                Orientation.HORIZONTAL,
                0.44,
                new ResultPanel(model.resultProperty()).view(),
                new PlanPanel(model.planProperty(), connection.topology()).view());
        SplitPane all = split(
                Orientation.HORIZONTAL, 0.18, schema.view(), split(Orientation.VERTICAL, 0.255, editorPanel, output));
        SplitPane.setResizableWithParent(schema.view(), false);
        page = new Page(
                "Workbench",
                "Run SQL through the gateway, and see which shards it reaches",
                all,
                exampleMenu(examples),
                explainButton(),
                cancelButton(),
                runButton());
        page.getStylesheets().add(Look.resource(WorkbenchScreen.class, "workbench.css"));
        page.addEventFilter(KeyEvent.KEY_PRESSED, this::onKey);
        page.addEventFilter(KeyEvent.KEY_RELEASED, _ -> keyHeld = false);
    }

    private void onKey(KeyEvent event) {
        if (Shortcuts.RUN.match(event)) {
            // A held key repeats, and must not repeat a write.
            if (!keyHeld) {
                model.run(editor.chosenStatements());
            }
            keyHeld = true;
        } else if (Shortcuts.EXPLAIN.match(event)) {
            model.explain(editor.chosenStatements());
        } else if (Shortcuts.CANCEL.match(event) && model.busyProperty().get()) {
            model.cancel();
        } else {
            keyHeld = false;
            return;
        }
        event.consume();
    }

    private static SplitPane split(Orientation orientation, double position, Node first, Node second) {
        SplitPane pane = new SplitPane(first, second);
        pane.setOrientation(orientation);
        pane.setDividerPositions(position);
        return pane;
    }

    private Node target() {
        Label target = Widgets.muted("");
        target.setId("target");
        target.textProperty()
                .bind(model.sessionProperty()
                        .map(session -> session.target().isEmpty() ? "" : "on " + session.target()));
        return target;
    }

    private Node transaction() {
        ObservableValue<Boolean> open = model.sessionProperty().map(WorkbenchViewModel.SessionState::inTransaction);
        Label badge = Widgets.badge("", Tone.NEUTRAL);
        badge.setId("transaction");
        open.subscribe(isOpen -> {
            badge.setText(isOpen ? "Transaction open" : "No transaction");
            (isOpen ? Tone.WARNING : Tone.NEUTRAL).applyTo(badge);
        });
        HBox controls = new HBox(
                6,
                endButton("Commit", Feather.CHECK, "COMMIT", open),
                endButton("Roll back", Feather.ROTATE_CCW, "ROLLBACK", open),
                badge);
        controls.setAlignment(Pos.CENTER_RIGHT);
        return controls;
    }

    private Button endButton(String label, Ikon icon, String sql, ObservableValue<Boolean> open) {
        Button button = command(label, icon, () -> model.run(SqlStatement.split(sql)));
        button.getStyleClass().add("compact");
        Widgets.showWhile(button, open);
        return button;
    }

    private Node exampleMenu(List<Example> examples) {
        MenuButton menu = new MenuButton("Examples", new FontIcon(Feather.BOOK_OPEN));
        menu.setId("examples");
        menu.setMinWidth(Region.USE_PREF_SIZE);
        menu.setVisible(!examples.isEmpty());
        menu.disableProperty().bind(model.busyProperty());
        for (Example example : examples) {
            MenuItem item = new MenuItem(example.title());
            item.setOnAction(_ -> {
                editor.append(example.sql());
                model.run(SqlStatement.split(example.sql()));
            });
            menu.getItems().add(item);
        }
        return menu;
    }

    private Node explainButton() {
        Button button = command("Explain", Feather.GIT_MERGE, () -> model.explain(editor.chosenStatements()));
        button.setTooltip(new Tooltip(
                "Show the plan without running the statement (" + Shortcuts.EXPLAIN.getDisplayText() + ")"));
        return button;
    }

    private Node cancelButton() {
        Button button = Widgets.button("Cancel", Feather.SQUARE, model::cancel);
        button.setId("cancel");
        button.setFocusTraversable(false);
        button.setTooltip(new Tooltip("Stop the running statement (Esc)"));
        button.disableProperty().bind(model.resultProperty().isNotEqualTo(ResultState.Phase.RUNNING));
        return button;
    }

    private Node runButton() {
        Button button = command("Run", Feather.PLAY, () -> model.run(editor.chosenStatements()));
        button.getStyleClass().add(Styles.ACCENT);
        button.setTooltip(
                new Tooltip("Run the statement under the caret, or the selection (" + Shortcuts.RUN_TEXT + ")"));
        // The second click of a double click would run a quick write twice.
        button.addEventFilter(MouseEvent.MOUSE_PRESSED, event -> {
            if (event.getClickCount() > 1) {
                event.consume();
            }
        });
        return button;
    }

    /** A button that waits for the request under way, and leaves the keyboard in the editor. */
    private Button command(String label, Ikon icon, Runnable action) {
        Button button = Widgets.button(label, icon, () -> {
            editor.focus();
            action.run();
        });
        button.setId(label.toLowerCase(Locale.ROOT).replace(' ', '-'));
        button.disableProperty().bind(model.busyProperty());
        return button;
    }

    @Override
    public Node view() {
        return page;
    }

    @Override
    public void shown() {
        editor.focus();
    }

    @Override
    public Optional<String> unsavedWork() {
        if (model.sessionProperty().get().inTransaction()) {
            return Optional.of("The Workbench has an open transaction, which would be rolled back.");
        }
        return model.busyProperty().get()
                ? Optional.of("The Workbench is still running a statement.")
                : Optional.empty();
    }

    @Override
    public void close() {
        model.close();
    }
}
