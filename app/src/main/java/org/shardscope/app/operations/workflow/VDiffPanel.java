package org.shardscope.app.operations.workflow;

import atlantafx.base.theme.Styles;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TextArea;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.Polled;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Status;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.table.Rows;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.workflow.VDiff;
import org.shardscope.client.admin.workflow.Workflow;

/** The report of a workflow's latest VDiff. */
final class VDiffPanel {
    private final AdminWorkspace workspace;
    private final Polled<Optional<Report>> report;
    private final Rows<VDiff.Table> tables = new Rows<VDiff.Table>("vdiff-tables", VDiff.Table::name)
            .wide("Table", 140, VDiff.Table::name)
            .count("Compared", 100, VDiff.Table::compared)
            .count("Different", 85, VDiff.Table::different)
            .count("Missing", 80, VDiff.Table::missing)
            .count("Extra", 70, VDiff.Table::extra);
    private final Label verdict = Widgets.badge("", Tone.NEUTRAL);
    private final Label started = Widgets.elided("", Styles.TEXT_MUTED);
    private final TextArea samples = Widgets.readable("vdiff-samples");
    private String followed = "";

    private record Report(VDiff vdiff, boolean beforeSwitch) {}

    VDiffPanel(AdminWorkspace workspace) {
        this.workspace = workspace;
        report = new Polled<>(workspace.tasks());
        verdict.setId("vdiff-verdict");
        Widgets.showWhile(verdict, verdict.textProperty().isNotEmpty());
        Widgets.showWhile(samples, samples.textProperty().isNotEmpty());
        samples.setPrefHeight(76);
        samples.setMinHeight(Region.USE_PREF_SIZE);
        tables.follow(
                report,
                latest -> latest.map(Report::vdiff).map(VDiff::tables).orElse(List.of()).stream()
                        .sorted(Comparator.comparing(table -> !table.differs()))
                        .toList(),
                StateView.empty(
                        Feather.COLUMNS, "No rows are compared yet", "A VDiff compares source and target row by row."));
        report.stateProperty().subscribe(_ -> update());
        tables.selectedProperty().subscribe(_ -> update());
    }

    Panel panel(Button start) {
        return new Panel("VDiff", new VBox(Layouts.even(tables.view()), samples), verdict, started, start);
    }

    /** After a switch the reverse streams are the active ones, and have no VDiff until one is run. */
    void follow(Optional<Workflow> workflow) {
        String id = workflow.map(Workflow::active)
                .map(flow -> flow.keyspace() + "." + flow.name())
                .orElse("");
        if (!id.equals(followed)) {
            followed = id;
            workflow.ifPresentOrElse(chosen -> report.readFrom(() -> latest(chosen)), report::clear);
        }
    }

    private Optional<Report> latest(Workflow workflow) throws ClusterException {
        Optional<VDiff> active = workspace.admin().vdiffs().latest(workflow.active());
        return active.isPresent() || workflow.active().equals(workflow.forward())
                ? active.map(vdiff -> new Report(vdiff, false))
                : workspace.admin().vdiffs().latest(workflow.forward()).map(vdiff -> new Report(vdiff, true));
    }

    void tick() {
        report.tick();
    }

    void refresh() {
        report.refresh();
    }

    private void update() {
        Optional<Report> read = report.value().flatMap(value -> value);
        Optional<VDiff> latest = read.map(Report::vdiff);
        Status status = latest.map(VDiffPanel::verdict).orElse(new Status("", Tone.NEUTRAL));
        verdict.setText(status.text());
        status.tone().applyTo(verdict);
        started.setText(
                read.filter(Report::beforeSwitch).isPresent()
                        ? "before the switch"
                        : latest.map(VDiff::started)
                                .filter(time -> !time.isEmpty())
                                .map("begun "::concat)
                                .orElse(""));
        List<String> lines = new ArrayList<>(latest.map(VDiff::errors).orElse(List.of()));
        tables.selected().ifPresent(table -> lines.addAll(table.samples()));
        Widgets.update(samples, String.join("\n", lines));
    }

    static Status verdict(VDiff vdiff) {
        if (vdiff.differs()) {
            return new Status("Rows differ", Tone.DANGER);
        }
        return switch (vdiff.state()) {
            case FAILED -> new Status("Failed", Tone.DANGER);
            case STOPPED -> new Status("Stopped", Tone.WARNING);
            case INCOMPLETE -> new Status("Not run on every shard", Tone.WARNING);
            case RUNNING -> new Status("Running", Tone.ACCENT);
            case COMPLETED -> new Status("All rows match", Tone.SUCCESS);
        };
    }
}
