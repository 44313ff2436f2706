package org.shardscope.app.throttle;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.TextField;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.client.throttler.AppRule;
import org.shardscope.client.throttler.CheckResult;

/** The rules that throttle or exempt apps, and a form for another. */
final class RulesSection extends VBox {
    private static final DateTimeFormatter TODAY = DateTimeFormatter.ofPattern("HH:mm", Locale.US);
    private static final DateTimeFormatter OTHER_DAY = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.US);

    private final ControlsViewModel model;
    private final VBox list = new VBox();
    private final TextField app = field("rule-app", "", "App");
    private final TextField percent = field("rule-percent", "100", "Percent of checks to deny");
    private final TextField duration = field("rule-duration", "1h", "How long the rule lasts");

    RulesSection(ControlsViewModel model) {
        this.model = model;
        getStyleClass().add("section");
        list.getStyleClass().add("lines");
        app.setPromptText("An app's name, or all");
        percent.getStyleClass().add("short");
        duration.getStyleClass().add("short");
        Button throttle = Widgets.button("Throttle", Feather.PAUSE, () -> submit(false));
        throttle.setId("throttle-app");
        Button exempt = Widgets.button("Exempt", Feather.FAST_FORWARD, () -> submit(true));
        exempt.setId("exempt-app");
        getChildren()
                .addAll(
                        Widgets.label("Apps", "strong"),
                        list,
                        Layouts.row(Layouts.growing(app), Widgets.unclipped("for", "label"), duration),
                        Layouts.row(throttle, percent, Widgets.unclipped("%", "label"), new Spacer(), exempt));
    }

    private static TextField field(String id, String text, String description) {
        TextField field = new TextField(text);
        field.setId(id);
        field.setAccessibleText(description);
        return field;
    }

    private void submit(boolean exempt) {
        model.setRule(new ControlsViewModel.RuleForm(app.getText(), exempt, percent.getText(), duration.getText()));
    }

    void show(List<AppRule> rules) {
        list.getChildren().setAll(rules.stream().map(this::line).toList());
        if (rules.isEmpty()) {
            list.getChildren().add(Widgets.label("No app is throttled or exempt.", Styles.TEXT_MUTED, "note"));
        }
    }

    private Node line(AppRule rule) {
        ZonedDateTime end = rule.expires().atZone(ZoneId.systemDefault());
        boolean today = end.toLocalDate().equals(LocalDate.now(ZoneId.systemDefault()));
        VBox name = new VBox(
                Widgets.wrapped(rule.app()),
                Widgets.label("until " + (today ? TODAY : OTHER_DAY).format(end), Styles.TEXT_MUTED, "note"));
        name.setMinWidth(0);
        Button remove =
                Widgets.iconButton("Remove the rule for " + rule.app(), Feather.X, () -> model.removeRule(rule.app()));
        remove.getStyleClass().add("remove-rule");
        String share = CheckResult.plain(Math.round(rule.ratio() * 10_000) / 100.0);
        return Layouts.row(
                name,
                new Spacer(),
                rule.exempt() ? Widgets.badge("Exempt", Tone.SUCCESS) : Widgets.badge(share + "% denied", Tone.WARNING),
                remove);
    }
}
