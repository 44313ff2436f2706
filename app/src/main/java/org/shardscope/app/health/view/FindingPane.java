package org.shardscope.app.health.view;

import atlantafx.base.controls.Spacer;
import com.google.common.base.Ascii;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.shardscope.app.collation.text.Escapes;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.health.check.HealthFinding;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Navigator;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;

/** The chosen row in full: what is wrong, what it will cause, the evidence, and the fix. */
final class FindingPane extends VBox {
    private static final int MOST_LINES_SHOWN = 200;

    private final Navigator navigator;
    private final HealthViewModel model;
    private final VBox body = new VBox();
    private final HBox buttons = Layouts.row();

    FindingPane(HealthViewModel model, Navigator navigator) {
        this.model = model;
        this.navigator = navigator;
        setId("health-detail");
        getStyleClass().add("panel");
        body.getStyleClass().add("finding");
        buttons.getStyleClass().add("finding-buttons");
        getChildren().addAll(Layouts.growing(Layouts.scrolling(body)), buttons);
    }

    void show(Optional<HealthLine> chosen) {
        body.getChildren().clear();
        buttons.getChildren().clear();
        chosen.ifPresent(line -> {
            Label badge = Widgets.badge(line.status().text(), line.status().tone());
            badge.setMinWidth(USE_PREF_SIZE);
            body.getChildren().add(Layouts.row(badge, Widgets.wrapped(line.subject(), "finding-title")));
            line.finding()
                    .ifPresentOrElse(
                            this::describe,
                            () -> body.getChildren().add(Widgets.wrapped(first(line.details().stream()))));
            if (line.isFolded()) {
                buttons.getChildren().add(Widgets.mainButton("health-unfold", "List each", () -> model.unfold(line)));
            }
            if (!line.findings().isEmpty()) {
                String verb = line.status().equals(HealthLine.MUTED) ? "Unmute" : "Mute";
                buttons.getChildren()
                        .addAll(
                                new Spacer(),
                                Widgets.smallButton(
                                        "health-mute",
                                        verb + (line.isFolded() ? " all" : ""),
                                        () -> model.toggleMute(line)));
            }
        });
    }

    private void describe(HealthFinding finding) {
        body.getChildren().add(Widgets.wrapped(finding.message()));
        if (!finding.consequence().isEmpty()) {
            body.getChildren().addAll(heading("What it causes"), Widgets.wrapped(finding.consequence()));
        }
        if (!finding.evidence().isEmpty()) {
            body.getChildren()
                    .addAll(
                            heading("Evidence"),
                            code(finding.evidence().stream().map(Escapes::escapeInvisible)));
        }
        body.getChildren().addAll(heading("Fix"), Widgets.wrapped(finding.fix().advice()));
        switch (finding.fix()) {
            case Fix.Manual _ -> {}
            case Fix.Visit visit ->
                offer(
                        "Open " + (visit.tab().isEmpty() ? visit.place().title() : visit.tab()),
                        () -> navigator.showTab(visit.place(), visit.tab(), visit.keyspace()));
            case Fix.Examine examine ->
                offer("Show the plan", () -> navigator.openPlan(examine.sql(), examine.keyspace()));
            case Fix.Draft draft -> {
                body.getChildren().add(code(draft.statements().stream().map(sql -> Ascii.truncate(sql, 400, "…"))));
                offer("Open in the Workbench", () -> navigator.openSql(draft.script(), draft.keyspace()));
            }
        }
    }

    private void offer(String text, Runnable action) {
        buttons.getChildren().add(Widgets.mainButton("health-fix", text, action));
    }

    private static Label heading(String text) {
        return Widgets.label(text, "finding-heading");
    }

    private static Label code(Stream<String> lines) {
        Label label = Widgets.wrapped(first(lines), "mono", "finding-code");
        label.setMaxWidth(Double.MAX_VALUE);
        return label;
    }

    private static String first(Stream<String> lines) {
        List<String> all = lines.toList();
        return String.join("\n", all.subList(0, Math.min(all.size(), MOST_LINES_SHOWN)))
                + (all.size() > MOST_LINES_SHOWN
                        ? "\nand " + Words.whole(all.size() - MOST_LINES_SHOWN) + " more"
                        : "");
    }
}
