package org.shardscope.app.workbench.grid;

import static java.util.Objects.requireNonNullElse;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.animation.Animation;
import javafx.animation.KeyFrame;
import javafx.animation.Timeline;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import javafx.util.Duration;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.ui.Command;
import org.shardscope.app.ui.Keyboard;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.keys.Keys;
import org.shardscope.app.workbench.run.Exporter;
import org.shardscope.app.workbench.run.FetchedResult;
import org.shardscope.app.workbench.run.Runner;
import org.shardscope.app.workbench.run.StatementOutcome;
import org.shardscope.app.workbench.session.TabSession;
import org.shardscope.app.workbench.tabs.QueryTab;
import org.shardscope.app.workbench.tabs.WorkbenchServices;
import org.shardscope.app.workbench.text.SqlStatement;

/** The lower half of a tab: a page for each result, the messages, and the plan. */
public final class ResultsPane extends VBox {
    /** A script's further results open from its log. */
    private static final int OPEN_AT_ONCE = 8;

    private final Runner runner;
    private final Exporter exporter;
    private final QueryTab tab;
    private final WorkbenchServices services;
    private final Label elapsed = Widgets.muted("");
    private final Timeline ticking = new Timeline(new KeyFrame(Duration.millis(200), _ -> showElapsed()));
    private Optional<ResultView> replaced = Optional.empty();
    private final TabPane pages = new TabPane();
    private final Map<FetchedResult, Tab> resultPages = new HashMap<>();
    private final Tab messages;
    private final Tab plan = new Tab("Plan");
    private final Label progress = Widgets.muted("");
    private boolean choosingPlan;

    /** {@code onChosen} runs when the user turns to the plan's page. */
    public record PlanPage(Node view, Runnable onChosen) {}

    public ResultsPane(QueryTab tab, WorkbenchServices services, PlanPage planPage) {
        this.tab = tab;
        this.services = services;
        ticking.setCycleCount(Animation.INDEFINITE);
        sceneProperty().subscribe(this::showElapsed);
        runner = tab.runner();
        exporter = tab.exporter();
        setId("result");
        getStyleClass().add("panel");
        messages = new Tab(
                "Messages",
                new LogView(
                        runner,
                        tab.browser().isPresent()
                                ? Keyboard.text(Keys.REFRESH) + " reads the rows."
                                : Keyboard.text(Keys.RUN) + " runs the statement under the caret. "
                                        + Keyboard.text(Keyboard.PALETTE) + " lists all commands.",
                        outcome -> outcome.results().stream()
                                .findFirst()
                                .ifPresent(result -> pages.getSelectionModel().select(page(result)))));
        plan.setContent(planPage.view());
        plan.setId("plan-tab");
        plan.setOnSelectionChanged(_ -> {
            if (plan.isSelected() && !choosingPlan) {
                planPage.onChosen().run();
            }
        });
        pages.getTabs().addAll(messages, plan);
        pages.setTabClosingPolicy(TabPane.TabClosingPolicy.UNAVAILABLE);
        pages.getStyleClass().addAll(Styles.DENSE, "pages");
        StackPane body = new StackPane(pages, status());
        body.setAlignment(Pos.TOP_RIGHT);
        body.setMinHeight(0);
        getChildren().addAll(Layouts.growing(body), stuck(tab.session()));
        runner.results().subscribe(this::resultsChanged);
        runner.log().subscribe(this::showProgress);
        runner.runningProperty().subscribe((_, running) -> runningChanged(running));
    }

    /** Turns to the plan's page without asking for a plan. */
    public void showPlan() {
        choosingPlan = true;
        pages.getSelectionModel().select(plan);
        choosingPlan = false;
    }

    public void focus() {
        Node page = pages.getSelectionModel().getSelectedItem().getContent();
        requireNonNullElse(page.lookup(".table-view"), pages).requestFocus();
    }

    public boolean hasKeyboard() {
        return getScene() != null
                && Stream.iterate(getScene().getFocusOwner(), Objects::nonNull, Node::getParent)
                        .anyMatch(this::equals);
    }

    public List<Command> commands() {
        return shown().map(view -> view.commands(tab.browser().isPresent() || hasKeyboard()))
                .orElse(List.of());
    }

    public int cursorColumn() {
        return shown().map(ResultView::cursorColumn).orElse(0);
    }

    private Optional<ResultView> shown() {
        return pages.getSelectionModel().getSelectedItem().getContent() instanceof ResultView view
                ? Optional.of(view)
                : Optional.empty();
    }

    private void resultsChanged() {
        boolean hadKeyboard = hasKeyboard();
        if (runner.results().isEmpty()) {
            replaced = shown().or(() -> replaced).filter(_ -> tab.rereading());
            resultPages.values().forEach(page -> ((ResultView) page.getContent()).close());
            if (hadKeyboard) {
                pages.requestFocus();
            }
            pages.getSelectionModel().select(messages);
            pages.getTabs().removeAll(resultPages.values());
            resultPages.clear();
        } else if (runner.results().size() <= OPEN_AT_ONCE) {
            pages.getSelectionModel().select(page(runner.results().getLast()));
            if (runner.results().size() == 2) {
                pages.getTabs().getFirst().setText("Result 1");
            }
            if (hadKeyboard) {
                applyCss();
                layout();
                focus();
            }
        }
    }

    private Tab page(FetchedResult result) {
        Tab page = resultPages.get(result);
        if (page == null) {
            int number = runner.results().indexOf(result) + 1;
            ResultView view = new ResultView(result, tab, services);
            replaced.ifPresent(view::succeed);
            replaced = Optional.empty();
            page = new Tab(runner.results().size() == 1 ? "Result" : "Result " + number, view);
            page.setTooltip(new Tooltip(SqlStatement.summary(result.statement().sql(), 120)));
            resultPages.put(result, page);
            pages.getTabs().add(pages.getTabs().indexOf(messages), page);
        }
        return page;
    }

    /** A statement that ends at once should not make it flash. */
    private void showElapsed() {
        boolean running = runner.runningProperty().get();
        if (running && getScene() != null) {
            ticking.play();
        } else {
            ticking.stop();
        }
        long seconds = runner.elapsed().toSeconds();
        elapsed.setText(running && seconds > 0 ? "Running for " + Words.span(runner.elapsed()) : "");
    }

    private void runningChanged(boolean running) {
        showElapsed();
        showProgress();
        if (running) {
            exporter.forget();
            pages.getSelectionModel().select(messages);
            return;
        }
        // A cut result explains itself on its own page.
        boolean unexplained = !runner.log().isEmpty()
                && runner.log().getLast().status() != StatementOutcome.Status.DONE
                && (runner.log().getLast().results().isEmpty()
                        || runner.log().getLast().status() == StatementOutcome.Status.FAILED);
        if (unexplained || runner.results().size() > OPEN_AT_ONCE) {
            pages.getSelectionModel().select(messages);
        }
    }

    private void showProgress() {
        int count = runner.statementCount();
        int done = runner.log().size()
                - (runner.log().isEmpty() || runner.log().getLast().status() == StatementOutcome.Status.DONE ? 0 : 1);
        progress.setText(count > 1 ? Words.number(done, 0) + " of " + Words.count(count, "statement") + " done" : "");
    }

    private Node status() {
        Label exported = Widgets.muted("");
        exported.setId("export-status");
        exported.textProperty().bind(exporter.statusProperty());
        progress.setId("progress");
        Widgets.showWhile(progress, exporter.statusProperty().isEmpty());
        Button stop = Widgets.iconButton("Stop the export", Feather.X, exporter::cancel);
        Widgets.showWhile(stop, exporter.exportingProperty());
        HBox status = new HBox(exported, progress, elapsed, stop);
        elapsed.setId("elapsed");
        status.getStyleClass().addAll("bar", "pages-status");
        status.setMaxSize(USE_PREF_SIZE, USE_PREF_SIZE);
        status.setPickOnBounds(false);
        return status;
    }

    private Node stuck(TabSession session) {
        Label reason = Widgets.wrapped("");
        reason.setId("stuck");
        reason.textProperty().bind(runner.stuckProperty());
        Button disconnect = Widgets.button("Disconnect", Feather.ZAP_OFF, session::disconnect);
        disconnect.getStyleClass().add("compact");
        disconnect.setTooltip(new Tooltip("Frees this tab. The statement may still run to its end on the server."));
        HBox bar = new HBox(8, reason, new Spacer(), disconnect);
        bar.getStyleClass().add("notice");
        Widgets.showWhile(bar, runner.stuckProperty().isNotEmpty());
        return bar;
    }
}
