package org.shardscope.app.throttle;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Widgets;
import org.shardscope.client.throttler.CheckResult;
import org.shardscope.client.throttler.ThrottlerSettings;
import org.shardscope.client.throttler.ThrottlerStatus;

/** A threshold for each metric but the custom one, which is set with its query. */
final class ThresholdsSection extends VBox {
    private static final Map<String, String> TITLES = Map.of(
            "lag", "Replication lag, s",
            "threads_running", "Threads running",
            "loadavg", "Load per CPU",
            "history_list_length", "History list length",
            "mysqld-loadavg", "Load per CPU, MySQL host",
            "mysqld-datadir-used-ratio", "Share of disk used, 0 to 1");

    private final ControlsViewModel model;
    private final Map<String, SettingField<TextField>> fields = new LinkedHashMap<>();
    private final VBox lines = new VBox();
    private final Button apply = Widgets.button("Apply", Feather.CHECK, this::apply);
    private final Label note = Widgets.wrapped("", Styles.TEXT_MUTED, "note");

    ThresholdsSection(ControlsViewModel model) {
        this.model = model;
        getStyleClass().add("section");
        lines.getStyleClass().add("lines");
        apply.setId("apply-thresholds");
        getChildren().addAll(Layouts.row(Widgets.label("Thresholds", "strong"), new Spacer(), apply), lines, note);
    }

    void forget() {
        fields.values().forEach(SettingField::forget);
    }

    void show(ThrottlerSettings settings) {
        List<String> metrics = settings.metrics().stream()
                .filter(metric -> !metric.equals(ThrottlerStatus.CUSTOM))
                .toList();
        if (!metrics.equals(List.copyOf(fields.keySet()))) {
            fields.clear();
            lines.getChildren().clear();
            metrics.forEach(this::addLine);
        }
        fields.forEach((metric, field) -> {
            field.follow(text(settings.thresholds().get(metric), ""));
            field.control().setPromptText(text(settings.usualThresholds().get(metric), "usual"));
        });
        note.setText("Apps are judged by " + (settings.customQuery().isEmpty() ? "lag" : "the custom query")
                + ", unless they have been given other metrics.");
        updateButton();
    }

    private void addLine(String metric) {
        String title = TITLES.getOrDefault(metric, metric);
        SettingField<TextField> field = new SettingField<>(new TextField(), "threshold-" + metric, title);
        field.control().getStyleClass().add("number");
        field.control().setOnAction(_ -> apply.fire());
        field.edited().subscribe(_ -> updateButton());
        fields.put(metric, field);
        Label label = new Label(title);
        label.setTooltip(new Tooltip(metric));
        lines.getChildren().add(Layouts.row(label, new Spacer(), field.control()));
    }

    private void updateButton() {
        apply.setDisable(
                fields.values().stream().noneMatch(field -> field.edited().get()));
    }

    private void apply() {
        Map<String, String> typed = new LinkedHashMap<>();
        fields.forEach((metric, field) -> {
            if (field.edited().get()) {
                typed.put(metric, field.text());
            }
        });
        model.setThresholds(typed);
    }

    static String text(@Nullable Double threshold, String otherwise) {
        return Optional.ofNullable(threshold).map(CheckResult::plain).orElse(otherwise);
    }
}
