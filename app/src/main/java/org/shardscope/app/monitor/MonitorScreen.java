package org.shardscope.app.monitor;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.connections.secret.Vault;
import org.shardscope.app.monitor.board.Remarks;
import org.shardscope.app.monitor.board.View;
import org.shardscope.app.monitor.chart.ScopePicker;
import org.shardscope.app.monitor.chart.TimeAxis;
import org.shardscope.app.monitor.notify.DesktopNotifier;
import org.shardscope.app.monitor.notify.Notifier;
import org.shardscope.app.monitor.sampling.Sample;
import org.shardscope.app.monitor.sampling.TabletState;
import org.shardscope.app.ui.Lifetime;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Page;
import org.shardscope.app.ui.Screen;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;

/** Load, lag and throttling over time. It records from when it is built until it is closed, shown or not. */
public final class MonitorScreen implements Screen {
    private static final double BOTTOM_HEIGHT = 140;
    private static final double WIDTH_OF_HEADLINES = 860;

    private final Recording recording;
    private final MonitorViewModel monitor;

    private final ThrottlerDrawer drawer;
    private final Page page;

    public MonitorScreen(ScreenContext context, Vault vault) {
        this(context, vault, new DesktopNotifier());
    }

    MonitorScreen(ScreenContext context, Vault vault, Notifier notifier) {
        ClusterConnection connection = context.connection();
        boolean sharded = connection.capabilities().sharded();
        Remarks remarks = Remarks.of(connection);
        recording = new Recording(connection, vault, context.tasks(), notifier, context.navigator()::showMoment);
        Duration span = connection.capabilities().hasFastHeartbeat() ? Duration.ofSeconds(30) : Duration.ofMinutes(5);
        monitor = new MonitorViewModel(recording.history(), remarks, new TimeAxis(span), context.tasks());
        recording.latestProperty().subscribe(latest -> latest.ifPresent(monitor::add));
        BackfillViewModel backfill = new BackfillViewModel(context);
        backfill.lookForTable();
        BackfillControls backfillControls = new BackfillControls(backfill);
        ChartPanel charts =
                new ChartPanel(monitor, new Exports(context.dialogs(), context.tasks()), View.offered(sharded), true);
        VBox.setVgrow(charts, Priority.ALWAYS);
        drawer = new ThrottlerDrawer(context, monitor.focusProperty());
        Headlines headlines = new Headlines(monitor, backfillControls.tile(), sharded);
        Label limits = Widgets.notice("monitor-limits", Tone.NEUTRAL);
        limits.setText(remarks.limits());
        VBox content = new VBox(
                10,
                limits,
                problems(),
                headlines,
                backfillControls.failure(),
                charts,
                bottom(
                        new WhyPanel(
                                monitor,
                                remarks,
                                sharded,
                                () -> axis().pinnedProperty().get().ifPresent(context.navigator()::showMoment)),
                        sharded));
        content.setMinWidth(0);
        // Beside the throttler in a small window, the charts need the room more.
        Widgets.showWhile(
                headlines,
                drawer.visibleProperty()
                        .and(content.widthProperty().lessThan(WIDTH_OF_HEADLINES))
                        .not());
        HBox.setHgrow(content, Priority.ALWAYS);

        page = new Page(
                "Monitor",
                "",
                new HBox(10, content, drawer),
                backfillControls.buttons(),
                drawer.button(),
                alertsButton());
        if (sharded) {
            page.besideTitle(new ScopePicker(
                    axis(),
                    monitor.latestProperty()
                            .map(latest -> latest.stream()
                                    .flatMap(sample -> sample.tablets().stream())
                                    .map(TabletState::subject)
                                    .toList()),
                    true));
        }
        page.getStyleClass().add("monitor");
        page.getStylesheets().add(Look.resource(MonitorScreen.class, "monitor.css"));
        monitor.inSightProperty().bind(Lifetime.inSight(page));
    }

    public Recording recording() {
        return recording;
    }

    public TimeAxis axis() {
        return monitor.axis();
    }

    private Node problems() {
        Label notice = Widgets.notice("monitor-problems", Tone.DANGER);
        monitor.latestProperty()
                .subscribe(latest -> notice.setText(Stream.of(
                                latest.flatMap(Sample::problem),
                                recording.history().problem().or(monitor::failure))
                        .flatMap(Optional::stream)
                        .collect(joining(" "))));
        return notice;
    }

    private Node bottom(WhyPanel why, boolean sharded) {
        TabletTable table = new TabletTable(monitor, sharded);
        VBox tablets = new VBox(table);
        tablets.getStyleClass().addAll("panel", "tablets");
        VBox.setVgrow(table, Priority.ALWAYS);
        Widgets.showWhile(tablets, drawer.visibleProperty().not());

        tablets.setPrefWidth(620);
        why.setPrefWidth(440);
        HBox bottom = new HBox(10, tablets, why);
        bottom.getChildren().forEach(panel -> HBox.setHgrow(panel, Priority.ALWAYS));
        bottom.setMinHeight(BOTTOM_HEIGHT);
        bottom.setPrefHeight(BOTTOM_HEIGHT);
        // A tall window gives a third of its extra height to the lists.
        bottom.sceneProperty()
                .flatMap(Scene::heightProperty)
                .orElse(0)
                .subscribe(height -> bottom.setPrefHeight(BOTTOM_HEIGHT + Math.max(0, height.doubleValue() - 720) / 3));
        return bottom;
    }

    private Node alertsButton() {
        BooleanProperty notifying = recording.notifyingProperty();
        Button button = Widgets.iconButton("", Feather.BELL, () -> notifying.set(!notifying.get()));
        button.setId("notifications");
        notifying.subscribe(on -> {
            button.setGraphic(new FontIcon(on ? Feather.BELL : Feather.BELL_OFF));
            button.setAccessibleText(
                    on
                            ? "Notifications are on. Click to switch them off"
                            : "Notifications are off. Click to switch them on");
            button.getTooltip().setText(button.getAccessibleText());
        });
        return button;
    }

    @Override
    public Node view() {
        return page;
    }

    @Override
    public void close() {
        monitor.inSightProperty().unbind();
        monitor.inSightProperty().set(false);

        drawer.close();
        recording.close();
    }
}
