package org.shardscope.app.check.view;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.geometry.Insets;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.SplitPane;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.VBox;
import javafx.util.StringConverter;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.check.CheckVerdicts;
import org.shardscope.app.check.view.CheckViewModel.Reported;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.ui.Destination;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Page;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.Screen;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Status;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.table.Rows;
import org.shardscope.engine.plan.check.CheckReport.Entry;
import org.shardscope.engine.plan.check.CheckReport.Issue;
import org.shardscope.engine.plan.check.CheckReport.Verdict;
import org.shardscope.engine.plan.vitess.VitessVersion;

/** Shows what {@code shardscope check} would say of the statements that a local cluster gets. */
public final class CheckScreen implements Screen {
    private static final String TITLE = "Vitess check";

    private final CheckViewModel model;
    private final Rows<Entry> rows = new Rows<Entry>("check-findings", Entry::subject)
            .status(
                    "Finding",
                    190,
                    entry -> entry.unused()
                            ? new Status("Schema, not in this run", Tone.NEUTRAL)
                            : new Status(entry.verdict().title(), tone(entry.verdict())))
            .number("Times", 60, entry -> entry.executions() == 0 ? "" : Words.whole(entry.executions()))
            .wide("Statement, transaction or table", 620, Entry::subject);
    private final Label summary = Widgets.label("", "check-summary");
    private final FlowPane counts = new FlowPane(8, 6);
    private final Node report = reportView();
    private final BorderPane body = new BorderPane();
    private final Page page;

    public CheckScreen(ScreenContext context) {
        model = new CheckViewModel(context);
        String subtitle = "What would fail or differ on Vitess";
        if (!context.connection().capabilities().plansBeyondVitess()) {
            page = new Page(
                    TITLE,
                    subtitle,
                    StateView.empty(
                                    Feather.CHECK_SQUARE,
                                    "The check runs on a local cluster",
                                    "Copy this schema to one and run your application there, or give a query log to 'shardscope check'.")
                            .withAction(
                                    "Rehearse",
                                    Feather.COPY,
                                    () -> context.navigator().show(Destination.REHEARSE)));
            return;
        }
        ObservableValue<Boolean> running = model.stateProperty()
                .map(state ->
                        state instanceof Reported(var _, boolean on) ? on : state instanceof CheckViewModel.Starting);
        ComboBox<VitessVersion> version = new ComboBox<>(FXCollections.observableArrayList(VitessVersion.values()));
        version.setConverter(new StringConverter<>() {
            @Override
            public String toString(@Nullable VitessVersion shown) {
                return shown == null ? "" : "Vitess " + shown.number();
            }

            @Override
            public VitessVersion fromString(String name) {
                return VitessVersion.parse(name);
            }
        });
        version.setAccessibleText("Version of Vitess");
        version.valueProperty().bindBidirectional(model.version);
        version.disableProperty().bind(running);
        Button save = Widgets.button("Save report…", Feather.SAVE, model::save);
        save.disableProperty().bind(model.stateProperty().map(state -> !(state instanceof Reported)));
        Button start = Widgets.button("Start check", Feather.PLAY, model::start);
        start.getStyleClass().add(Styles.ACCENT);
        Widgets.showWhile(start, running.map(on -> !on));
        Button stop = Widgets.button("Stop check", Feather.SQUARE, model::stop);
        Widgets.showWhile(stop, running);
        page = new Page(TITLE, subtitle, body, version, save, start, stop);
        model.stateProperty().subscribe(state -> body.setCenter(viewOf(state)));
        context.lifetime().whileShown(page, Duration.ofSeconds(1), model::refresh);
        // The gateway ends a check that nobody reads.
        context.lifetime().repeat(Duration.ofMinutes(1), Duration.ofMinutes(1), model::refresh);
    }

    private Node reportView() {
        VBox details = new VBox(6);
        details.setPadding(new Insets(10, 12, 10, 12));
        rows.selectedProperty()
                .subscribe(entry -> details.getChildren()
                        .setAll(entry.map(CheckScreen::details).orElse(List.of())));
        rows.view().setAccessibleText("Findings");
        Button copy = rows.button("check-copy", "Copy", _ -> true, entry -> Widgets.copyToClipboard(entry.subject()));
        SplitPane split = new SplitPane(
                new Panel("Findings", rows.view()),
                new Panel("Cause and fix", Layouts.scrolling(details), new Spacer(), copy));
        split.setOrientation(Orientation.VERTICAL);
        split.setDividerPositions(0.58);
        return new VBox(8, summary, counts, Layouts.growing(split));
    }

    private static List<Node> details(Entry entry) {
        List<Node> lines = new ArrayList<>(List.of(Widgets.wrapped(entry.subject(), "mono")));
        for (Issue issue : entry.issues()) {
            String times = issue.executions() > 0 ? Words.count(issue.executions(), "time") + ", " : "";
            lines.add(Layouts.row(
                    Widgets.badge(issue.verdict().title(), tone(issue.verdict())),
                    Widgets.muted(times + issue.rule())));
            lines.add(Widgets.wrapped(issue.cause(), "check-cause"));
            lines.add(Widgets.wrapped("Fix: " + issue.remedy(), Styles.TEXT_MUTED));
        }
        return lines;
    }

    private Node viewOf(CheckViewModel.State state) {
        return switch (state) {
            case CheckViewModel.Idle _ ->
                StateView.empty(
                        Feather.CHECK_SQUARE,
                        "Start the check, then use your application",
                        "Each statement that this cluster gets is judged for Vitess, and so is the schema. Statements run as usual, a little more slowly, and no value is kept.");
            case CheckViewModel.Starting _ -> StateView.loading("Starting", "");
            case CheckViewModel.Failed(String reason) -> StateView.error("The check has stopped", reason);
            case Reported(CheckVerdicts result, boolean running) -> {
                boolean idle = result.report().statements() == 0;
                summary.setText(
                        (running ? "Watching. " : "Stopped. ") + (idle ? "No statement has come." : result.summary()));
                counts.getChildren()
                        .setAll(Stream.of(Verdict.values())
                                .map(verdict -> {
                                    int count = result.having(verdict).size();
                                    return Widgets.badge(
                                            verdict.title() + "  " + Words.whole(count),
                                            count == 0 ? Tone.NEUTRAL : tone(verdict));
                                })
                                .toList());
                rows.view()
                        .setPlaceholder(
                                idle
                                        ? StateView.empty(
                                                Feather.CLOCK,
                                                "Nothing to judge yet",
                                                "Run your application or its tests against this cluster.")
                                        : StateView.empty(Feather.CHECK_CIRCLE, "No finding", ""));
                rows.show(result.report().entries());
                yield report;
            }
        };
    }

    private static Tone tone(Verdict verdict) {
        return switch (verdict) {
            case REFUSED, MAY_DIFFER -> Tone.DANGER;
            case NOT_JUDGED, SCHEMA, CROSS_SHARD_TRANSACTION -> Tone.WARNING;
            case SCATTER -> Tone.ACCENT;
        };
    }

    @Override
    public Node view() {
        return page;
    }
}
