package org.shardscope.app.monitor;

import atlantafx.base.controls.ToggleSwitch;
import atlantafx.base.theme.Styles;
import java.time.Duration;
import javafx.beans.property.BooleanProperty;
import javafx.beans.value.ObservableValue;
import javafx.css.PseudoClass;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Separator;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.monitor.chart.LoadCharts;
import org.shardscope.app.monitor.sampling.Sampler;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Page;
import org.shardscope.app.ui.Screen;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Widgets;

/** Live load and lag. It samples from when it is first opened until it is closed, also behind other screens. */
public final class MonitorScreen implements Screen {
    private final MonitorViewModel monitor = new MonitorViewModel();
    private final BackfillViewModel backfill;
    private final Sampler sampler;
    private final Page page;

    public MonitorScreen(ClusterConnection connection, Tasks tasks) {
        sampler = Sampler.start(
                connection.client(),
                connection.topology(),
                sample -> tasks.foreground().execute(() -> monitor.add(sample)));
        backfill = new BackfillViewModel(connection, tasks);
        backfill.lookForTable();
        LoadCharts charts = new LoadCharts(
                monitor.timelineProperty(), connection.replicaHandicap().orElse(""));
        VBox.setVgrow(charts, Priority.ALWAYS);
        TabletTable table = new TabletTable(monitor.latestProperty());
        table.setPrefHeight(131);
        VBox tablets = new VBox(table);
        tablets.getStyleClass().addAll("panel", "tablets");
        tablets.setMinHeight(Region.USE_PREF_SIZE);
        page = new Page(
                "Monitor",
                "Sampled every " + Sampler.PERIOD.toMillis() + " ms",
                new VBox(10, new Headlines(monitor, backfill), charts, tablets),
                spanPicker(),
                pauseButton(),
                new Separator(Orientation.VERTICAL),
                ignoreSwitch(),
                backfillButton());
        page.getStylesheets().add(Look.resource(MonitorScreen.class, "monitor.css"));
    }

    private Node spanPicker() {
        HBox picker = new HBox();
        picker.getStyleClass().add("span-picker");
        picker.setMaxHeight(Region.USE_PREF_SIZE);
        for (Duration span : MonitorViewModel.SPANS) {
            Button choice = new Button(span.toMinutes() > 0 ? span.toMinutes() + " min" : span.toSeconds() + " s");
            choice.setMinWidth(Region.USE_PREF_SIZE);
            choice.setOnAction(_ -> monitor.spanProperty().set(span));
            monitor.spanProperty()
                    .subscribe(shown ->
                            choice.pseudoClassStateChanged(PseudoClass.getPseudoClass("selected"), span.equals(shown)));
            picker.getChildren().add(choice);
        }
        return picker;
    }

    private Node pauseButton() {
        BooleanProperty paused = monitor.pausedProperty();
        Button button = Widgets.button("", Feather.PAUSE, () -> paused.set(!paused.get()));
        button.setId("pause");
        paused.subscribe(isPaused -> {
            button.setText(isPaused ? "Resume" : "Pause");
            button.setGraphic(new FontIcon(isPaused ? Feather.PLAY : Feather.PAUSE));
        });
        return button;
    }

    private Node ignoreSwitch() {
        ToggleSwitch ignore = new ToggleSwitch("Ignore throttler");
        ignore.setId("ignore-throttler");
        ignore.setMinWidth(Region.USE_PREF_SIZE);
        ignore.setTooltip(new Tooltip("The backfill's writers stop asking the throttler, and lag runs away."));
        ignore.selectedProperty().bindBidirectional(backfill.ignoreThrottlerProperty());
        return ignore;
    }

    private Node backfillButton() {
        Button button = Widgets.button("", Feather.ZAP, backfill::startOrStop);
        button.setId("backfill");
        button.getStyleClass().add(Styles.ACCENT);
        button.disableProperty()
                .bind(backfill.stateProperty()
                        .map(state -> state == BackfillViewModel.Idle.LOOKING_FOR_TABLE
                                || state == BackfillViewModel.Idle.NO_TABLE));
        ObservableValue<Boolean> running =
                backfill.stateProperty().map(state -> state instanceof BackfillViewModel.Running);
        button.textProperty().bind(running.map(isRunning -> isRunning ? "Stop backfill" : "Start backfill"));
        button.graphicProperty().bind(running.map(isRunning -> new FontIcon(isRunning ? Feather.SQUARE : Feather.ZAP)));
        return button;
    }

    @Override
    public Node view() {
        return page;
    }

    @Override
    public void close() {
        backfill.stop();
        sampler.close();
    }
}
