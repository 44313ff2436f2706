package org.shardscope.app.throttle;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.time.Duration;
import java.util.Objects;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Lifetime;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.client.throttler.ThrottlerSettings;

/** A narrow pane that shows and changes one keyspace's throttler settings. */
public final class ThrottlerControls extends BorderPane {
    /** Others change the settings too, and rules expire. */
    private static final Duration REFRESH = Duration.ofSeconds(5);

    private final ControlsViewModel model;
    private final Label state = Widgets.badge("", Tone.NEUTRAL);
    private final Button toggle;
    private final ThresholdsSection thresholds;
    private final CustomQuerySection customQuery;
    private final RulesSection rules;
    private final ScrollPane form;
    private final Lifetime lifetime = new Lifetime();
    private boolean enabled;

    /** The keyspace may be null or empty while none is chosen. */
    public ThrottlerControls(ScreenContext context, ObservableValue<String> keyspace) {
        model = new ControlsViewModel(context);
        getStyleClass().add("throttler-controls");
        getStylesheets().add(Look.resource(ThrottlerControls.class, "throttle.css"));
        thresholds = new ThresholdsSection(model);
        customQuery = new CustomQuerySection(model);
        rules = new RulesSection(model);
        toggle = Widgets.button("", Feather.POWER, () -> model.setEnabled(!enabled));
        toggle.setId("throttler-toggle");

        Label name = Widgets.label("", "strong");
        name.textProperty().bind(keyspace.map(chosen -> "Throttler of " + chosen));
        VBox sections = new VBox(Layouts.row(name, state, new Spacer(), toggle), thresholds, rules, customQuery);
        sections.getStyleClass().add("sections");
        sections.disableProperty().bind(context.connection().readOnlyProperty());
        form = Layouts.scrolling(sections);
        form.setHbarPolicy(ScrollPane.ScrollBarPolicy.NEVER);

        Label readOnly = Widgets.wrapped("This connection is read-only, so nothing here can be changed.", "notice");
        Widgets.showWhile(readOnly, context.connection().readOnlyProperty());
        Label problem = Widgets.message("notice", "problem");
        problem.textProperty().bind(model.problemProperty());
        setTop(new VBox(readOnly, problem));

        model.stateProperty().subscribe(this::show);
        lifetime.own(model::close);
        lifetime.watch(keyspace, chosen -> model.show(Objects.requireNonNullElse(chosen, "")));
        lifetime.whileShown(this, REFRESH, model::refresh);
    }

    private void show(ControlsViewModel.State current) {
        switch (current) {
            case ControlsViewModel.Loading _ -> {
                customQuery.forget();
                thresholds.forget();
                setCenter(Widgets.muted("Reading the settings…"));
            }
            case ControlsViewModel.Unavailable(String reason) ->
                setCenter(Widgets.wrapped(reason, Styles.TEXT_MUTED, "unavailable"));
            case ControlsViewModel.Loaded(ThrottlerSettings settings) -> {
                enabled = settings.enabled();
                state.setText(enabled ? "On" : "Off");
                (enabled ? Tone.SUCCESS : Tone.WARNING).applyTo(state);
                toggle.setText(enabled ? "Turn off" : "Turn on");
                thresholds.show(settings);
                customQuery.show(settings);
                rules.show(settings.rules());
                setCenter(form);
            }
        }
    }

    public void close() {
        lifetime.close();
    }
}
