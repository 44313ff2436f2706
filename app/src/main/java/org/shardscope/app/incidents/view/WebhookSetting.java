package org.shardscope.app.incidents.view;

import atlantafx.base.theme.Styles;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.VBox;
import org.shardscope.app.monitor.WebhookAddress;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;

/** Where alerts are posted. The address is a secret, so once it is set only its host is shown. */
final class WebhookSetting extends VBox {
    WebhookSetting(WebhookAddress webhook) {
        getStyleClass().add("webhook");
        Label problem = Widgets.notice("webhook-problem", Tone.DANGER);
        Label state = Widgets.unclipped("", Styles.TEXT_MUTED);
        state.setId("webhook-state");
        state.textProperty().bind(webhook.statusProperty().map(WebhookSetting::words));
        TextField address = new TextField();
        address.setId("webhook-address");
        address.setPromptText("https://hooks.example.com/…");
        address.textProperty().subscribe(() -> problem.setText(""));
        state.setLabelFor(address);
        Button save = Widgets.smallButton("webhook-save", "Save", () -> {
            try {
                webhook.set(address.getText());
                address.clear();
            } catch (IllegalArgumentException e) {
                problem.setText(Words.reason(e));
            }
        });
        save.disableProperty().bind(address.textProperty().map(String::isBlank));
        address.setOnAction(_ -> save.fire());
        Button remove = Widgets.smallButton("webhook-remove", "Stop posting", webhook::remove);
        Widgets.showWhile(
                remove, webhook.statusProperty().map(status -> status.keeping() != WebhookAddress.Keeping.NO_ADDRESS));
        getChildren().addAll(problem, Layouts.row(state, Layouts.growing(address), save, remove));
    }

    private static String words(WebhookAddress.Status status) {
        return switch (status.keeping()) {
            case NO_ADDRESS -> "Also post alerts to a webhook";
            case KEPT -> "Alerts are posted to " + status.host();
            case UNTIL_EXIT ->
                "Alerts are posted to " + status.host() + " until you quit: no keychain took the address";
            case LOST -> "Enter the address at " + status.host() + " again";
        };
    }
}
