package org.shardscope.app.health.view;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.util.List;
import java.util.Optional;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ProgressBar;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.health.data.ScanJob;
import org.shardscope.app.ui.JobButtons;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Page;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.Screen;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.form.FormField;
import org.shardscope.app.ui.form.FormModel;
import org.shardscope.app.ui.form.Prompt;
import org.shardscope.app.ui.form.Proposal;
import org.shardscope.app.ui.table.Rows;

/** What is quietly wrong, the worst first. The quick checks run when it is first shown. */
public final class HealthScreen implements Screen {
    private final ScreenContext context;
    private final HealthViewModel model;
    private final Page page;

    public HealthScreen(ScreenContext context) {
        this.context = context;
        model = new HealthViewModel(context.connection(), context.tasks(), context.lifetime());
        Rows<HealthLine> rows = new Rows<HealthLine>("health-findings", HealthLine::key)
                .status("State", 112, HealthLine::status)
                .text("Subject", 180, HealthLine::subject)
                .wide("Finding", 160, HealthLine::text);
        rows.view().setAccessibleText("Findings");
        rows.follow(model.linesProperty(), lines -> lines, _ -> new Region());
        rows.onOpen(model::unfold);
        FindingPane detail = new FindingPane(model, context.navigator());
        detail.setMinWidth(350);
        detail.setPrefWidth(350);
        detail.maxWidthProperty().bind(detail.prefWidthProperty());
        rows.selectedProperty().subscribe(detail::show);

        Label times = Widgets.message(Styles.TEXT_MUTED, Styles.TEXT_SMALL);
        times.textProperty().bind(model.timesProperty());
        Label summary = Widgets.message();
        summary.setId("health-summary");
        summary.textProperty().bind(model.summaryProperty());
        Label problem = Widgets.notice("health-problem", Tone.WARNING);
        problem.textProperty().bind(model.problemProperty());
        Button copy = Widgets.smallButton(
                "health-copy",
                "Copy report",
                () -> Widgets.copyToClipboard(model.report().text()));
        copy.disableProperty().bind(model.summaryProperty().isEmpty());
        Button again = Widgets.smallButton("health-again", "Check again", model::check);
        again.textProperty().bind(model.checkingProperty().map(running -> running ? "Checking" : "Check again"));
        again.disableProperty().bind(model.checkingProperty());
        HBox both =
                new HBox(10, Layouts.evenlyWide(new Panel("Findings", rows.view(), new Spacer(), copy, again)), detail);
        detail.prefWidthProperty().bind(both.widthProperty().multiply(0.38));
        VBox content = Layouts.column(summary, problem, progress(), Layouts.even(both), times);
        page = new Page("Health", "What is quietly wrong, and how to mend it", content, controls());
        page.getStylesheets().add(Look.resource(HealthScreen.class, "health.css"));
    }

    private Node controls() {
        Button data = Widgets.button("Check the data…", Feather.SEARCH, this::askForDataChecks);
        data.setId("health-data");
        data.disableProperty().bind(model.jobProperty().map(Optional::isPresent));
        Button vtorc = Widgets.button("VTOrc…", Feather.LINK, this::askForVtorc);
        vtorc.setId("health-vtorc");
        return context.connection().capabilities().hasVitessLimits() ? Layouts.row(vtorc, data) : data;
    }

    private void askForDataChecks() {
        FormModel form = new FormModel("Check the data", "Start").harmless();
        FormField.Text only = form.text("health-only", "Only", "", "All tables, or names such as shop, shop.orders");
        String where = context.connection().capabilities().sharded()
                ? " It reads from replicas that are under a minute behind, and otherwise from the primaries, and waits for the throttler."
                : " It reads from this server.";
        context.dialogs()
                .propose(new Prompt(
                        form,
                        () -> new Prompt.Answer(
                                new Proposal.Preview(
                                        "Start",
                                        "This reads every row of the tables, some of them several times." + where
                                                + " It changes nothing, and can be paused.",
                                        List.of(),
                                        ""),
                                () -> model.checkData(only.get()))));
    }

    private Node progress() {
        ProgressBar bar = new ProgressBar(0);
        bar.setAccessibleText("Share of this table that has been read");
        bar.getStyleClass().add("scan-progress");
        bar.progressProperty()
                .bind(model.stepProperty()
                        .map(step -> step.map(ScanJob.Step::share).orElse(0.0)));
        Label words = Widgets.wrapped("");
        words.setId("health-step");
        words.textProperty()
                .bind(model.stepProperty()
                        .map(step -> step.map(ScanJob.Step::toString).orElse("Reading the schema")));
        HBox row = Layouts.row();
        model.jobProperty()
                .subscribe(job -> job.ifPresent(
                        control -> row.getChildren().setAll(bar, words, new Spacer(), new JobButtons(control))));
        Widgets.showWhile(row, model.jobProperty().map(Optional::isPresent));
        return row;
    }

    private void askForVtorc() {
        FormModel form = new FormModel("VTOrc", "Save").harmless();
        FormField.Text address = form.text(
                "health-vtorc-address", "HTTP address", model.settings().vtorc(), "host:port");
        context.dialogs().propose(new Prompt(form, () -> {
            try {
                var _ = model.settings().withVtorc(address.get());
            } catch (IllegalArgumentException e) {
                address.require(false, Words.reason(e));
            }
            return new Prompt.Answer(
                    new Proposal.Preview(
                            "Save", "The problems that VTOrc sees are listed with the findings.", List.of(), ""),
                    () -> model.setVtorc(address.get()));
        }));
    }

    @Override
    public Node view() {
        return page;
    }

    @Override
    public void shown() {
        model.checkFirstTime();
    }

    @Override
    public Optional<String> unsavedWork() {
        return model.jobProperty().get().map(_ -> "The data checks are still running.");
    }
}
