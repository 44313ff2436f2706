package org.shardscope.app.workbench.grid;

import atlantafx.base.theme.Styles;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.scene.Node;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.Label;
import javafx.scene.control.MenuItem;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.StackPane;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.table.TableColumns;
import org.shardscope.app.workbench.keys.Activation;
import org.shardscope.app.workbench.run.Runner;
import org.shardscope.app.workbench.run.StatementOutcome;
import org.shardscope.app.workbench.text.SqlStatement;

/** What came of each statement of the last run: a table for a script, and the message alone for one statement. */
final class LogView extends StackPane {
    private final Runner runner;
    private final String hint;
    private final TableView<StatementOutcome> table;
    private final Label detail = Widgets.message("notice");
    private final BorderPane script = new BorderPane();

    LogView(Runner runner, String hint, Consumer<StatementOutcome> onOpen) {
        this.runner = runner;
        this.hint = hint;
        setId("messages");
        setMinSize(0, 0);
        table = table(onOpen);
        detail.setId("log-detail");
        detail.textProperty()
                .bind(table.getSelectionModel()
                        .selectedItemProperty()
                        .map(outcome -> shortened(outcome.detail()))
                        .orElse(""));
        script.setCenter(table);
        script.setBottom(detail);
        runner.runningProperty().subscribe(_ -> update());
    }

    private void update() {
        boolean running = runner.runningProperty().get();
        if (runner.statementCount() > 1) {
            getChildren().setAll(script);
            table.getSelectionModel().selectLast();
            table.scrollTo(runner.log().size());
        } else if (running) {
            getChildren().setAll(StateView.loading("Running", "Esc cancels."));
        } else {
            getChildren()
                    .setAll(
                            runner.log().isEmpty()
                                    ? StateView.empty(Feather.GRID, "No result yet", hint)
                                    : single(runner.log().getLast()));
        }
    }

    private static Node single(StatementOutcome outcome) {
        StateView view =
                switch (outcome.status()) {
                    case DONE ->
                        StateView.empty(
                                Feather.CHECK_CIRCLE,
                                "Done",
                                (outcome.summary() + " in " + Words.elapsed(outcome.time()) + ". " + outcome.detail())
                                        .strip());
                    case CANCELLED, NOT_SENT ->
                        StateView.empty(Feather.SLASH, outcome.summary(), shortened(outcome.detail()));
                    case FAILED, LOST -> StateView.error(outcome.summary(), shortened(outcome.detail()));
                };
        if (outcome.status() == StatementOutcome.Status.FAILED) {
            view.getChildren().add(Widgets.iconButton("Copy the whole message", Feather.COPY, () -> copy(outcome)));
        }
        return view;
    }

    /** Vitess repeats an error for each shard, and the end says how far a script came. */
    private static String shortened(String message) {
        return message.length() <= 520
                ? message
                : message.substring(0, 380) + " … " + message.substring(message.length() - 120);
    }

    private static void copy(StatementOutcome outcome) {
        Widgets.copyToClipboard(outcome.summary() + ": " + outcome.detail());
    }

    private TableView<StatementOutcome> table(Consumer<StatementOutcome> onOpen) {
        TableView<StatementOutcome> log = new TableView<>(runner.log());
        log.setId("log");
        log.getStyleClass().add(Styles.DENSE);
        log.setFixedCellSize(24);
        log.setPlaceholder(Widgets.muted("Running the first statement…"));
        log.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_FLEX_LAST_COLUMN);
        log.getColumns()
                .setAll(List.of(
                        column("#", 56, outcome -> Integer.toString(outcome.number())),
                        column("Outcome", 220, StatementOutcome::summary),
                        column(
                                "Time",
                                90,
                                outcome -> outcome.status() == StatementOutcome.Status.NOT_SENT
                                        ? ""
                                        : Words.elapsed(outcome.time())),
                        column(
                                "Statement",
                                0,
                                outcome ->
                                        SqlStatement.summary(outcome.statement().sql(), 200))));
        log.getColumns().getLast().getStyleClass().add("sql-cell");
        Runnable open = () ->
                Optional.ofNullable(log.getSelectionModel().getSelectedItem()).ifPresent(onOpen);
        Activation.on(log, open);
        MenuItem copy = new MenuItem("Copy the message");
        copy.setOnAction(_ ->
                Optional.ofNullable(log.getSelectionModel().getSelectedItem()).ifPresent(LogView::copy));
        log.setContextMenu(new ContextMenu(copy));
        return log;
    }

    private static TableColumn<StatementOutcome, String> column(
            String title, double width, Function<StatementOutcome, String> text) {
        return width > 0
                ? TableColumns.fixed(TableColumns.text(title, width, text))
                : TableColumns.text(title, 80, text);
    }
}
