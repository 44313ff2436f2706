package org.shardscope.app.monitor.chart;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.monitor.board.Viewport;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;

/** The buttons that zoom a time axis, and hold it still, and the word that its charts are being read. */
public final class TimeControls {
    private static final List<Duration> SPANS = Stream.of(
                    "PT30S", "PT1M", "PT5M", "PT15M", "PT1H", "PT6H", "P1D", "P7D")
            .map(Duration::parse)
            .toList();

    private TimeControls() {}

    public static List<Node> of(TimeAxis axis, boolean pauses, ObservableValue<Boolean> outdated) {
        Label reading = Widgets.muted("Reading…");
        reading.setId("reading");
        reading.setMinWidth(0);
        Widgets.showWhile(reading, outdated);

        MenuButton spans = Widgets.menu(
                "span",
                "",
                SPANS.stream()
                        .map(span -> Widgets.item("span-" + span, Words.period(span), () -> axis.setSpan(span)))
                        .toArray(MenuItem[]::new));
        spans.textProperty()
                .bind(axis.viewportProperty().map(viewport -> Words.period(Duration.ofMillis(viewport.span()))));
        spans.setAccessibleText("Time shown");

        Button pause = Widgets.button("", Feather.PAUSE, axis::pauseOrResume);
        pause.setId("pause");
        pause.setVisible(pauses);
        pause.setManaged(pauses);
        axis.viewportProperty().map(Viewport::isLive).subscribe(live -> {
            pause.setText(live ? "Pause" : "Resume");
            pause.setGraphic(new FontIcon(live ? Feather.PAUSE : Feather.PLAY));
        });
        return List.of(
                reading,
                Widgets.iconButton("Zoom out", Feather.ZOOM_OUT, () -> axis.zoom(2, 0.5)),
                Widgets.iconButton("Zoom in", Feather.ZOOM_IN, () -> axis.zoom(0.5, 0.5)),
                spans,
                pause);
    }
}
