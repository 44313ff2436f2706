package org.shardscope.app.throttle;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Widgets;
import org.shardscope.client.throttler.ThrottlerSettings;
import org.shardscope.client.throttler.ThrottlerStatus;

/** The query whose value takes the place of lag, and its threshold. */
final class CustomQuerySection extends VBox {
    private final SettingField<TextField> query = new SettingField<>(new TextField(), "custom-query", "Custom query");
    private final SettingField<TextField> threshold =
            new SettingField<>(new TextField(), "custom-threshold", "Threshold of the custom query");
    private final Button remove;

    CustomQuerySection(ControlsViewModel model) {
        getStyleClass().add("section");
        Button apply =
                Widgets.button("Apply", Feather.CHECK, () -> model.setCustomQuery(query.text(), threshold.text()));
        apply.setId("apply-query");
        apply.disableProperty().bind(query.edited().or(threshold.edited()).not());
        remove = Widgets.button("Remove", Feather.X, model::removeCustomQuery);
        remove.setId("remove-query");
        query.control().getStyleClass().add("mono");
        query.control().setPromptText("SELECT COUNT(*) FROM job_queue");
        query.control().setOnAction(_ -> apply.fire());
        threshold.control().getStyleClass().add("number");
        threshold.control().setOnAction(_ -> apply.fire());
        getChildren()
                .addAll(
                        Layouts.row(Widgets.label("Custom query", "strong"), new Spacer(), remove, apply),
                        query.control(),
                        Layouts.row(new Label("Refuse above"), new Spacer(), threshold.control()),
                        Widgets.wrapped(
                                "A SELECT of one number, or SHOW GLOBAL STATUS LIKE '…'. It takes the place of lag.",
                                Styles.TEXT_MUTED,
                                "note"));
    }

    void forget() {
        query.forget();
        threshold.forget();
    }

    void show(ThrottlerSettings settings) {
        boolean hasQuery = !settings.customQuery().isEmpty();
        // A field of one line would drop line breaks, and join the words around them.
        query.follow(settings.customQuery().replaceAll("[\\r\\n\\t]+", " "));
        threshold.follow(hasQuery ? ThresholdsSection.text(settings.thresholds().get(ThrottlerStatus.CUSTOM), "") : "");
        remove.setVisible(hasQuery);
    }
}
