package org.shardscope.app.monitor;

import atlantafx.base.controls.Spacer;
import java.time.Duration;
import java.util.List;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.monitor.board.Chart;
import org.shardscope.app.monitor.board.Heat;
import org.shardscope.app.monitor.board.View;
import org.shardscope.app.monitor.board.Viewport;
import org.shardscope.app.monitor.chart.BoardView;
import org.shardscope.app.ui.Segments;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;

/** The charts, under the controls that choose and move them. */
final class ChartPanel extends VBox {
    private final MonitorViewModel monitor;

    ChartPanel(MonitorViewModel monitor, Exports exports) {
        this.monitor = monitor;
        getStyleClass().add("panel");
        BoardView charts = new BoardView(monitor.boardProperty(), monitor.pinnedProperty(), monitor);
        charts.addEventHandler(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.SPACE) {
                monitor.pauseOrResume();
            } else if (key.getCode() == KeyCode.BACK_SPACE) {
                monitor.drill(monitor.focusProperty().get().parent());
            }
        });
        HBox tools = new HBox(
                new Segments<>(List.of(View.values()), View::title, monitor.viewProperty()),
                heatMeasureMenu(),
                new Spacer(),
                Widgets.iconButton("Zoom out", Feather.ZOOM_OUT, () -> monitor.zoom(2, 0.5)),
                Widgets.iconButton("Zoom in", Feather.ZOOM_IN, () -> monitor.zoom(0.5, 0.5)),
                spanMenu(),
                pauseButton(),
                menu(
                        "export",
                        "Export",
                        List.of(
                                item(
                                        "Figures as CSV…",
                                        () -> exports.saveCsv(
                                                monitor.boardProperty().get())),
                                item("Picture as PNG…", () -> exports.savePng(charts.picture())))));
        tools.getStyleClass().add("chart-tools");
        tools.setMinWidth(0);
        VBox.setVgrow(charts, Priority.ALWAYS);
        getChildren().addAll(tools, charts);
    }

    private Node heatMeasureMenu() {
        MenuButton menu = menu(
                "heat-measure",
                "",
                Heat.MEASURES.stream()
                        .map(measure -> item(
                                Chart.titleOf(measure),
                                () -> monitor.heatMeasureProperty().set(measure)))
                        .toList());
        menu.textProperty().bind(monitor.heatMeasureProperty().map(Chart::titleOf));
        menu.setMinWidth(0);
        Widgets.showWhile(menu, monitor.viewProperty().isEqualTo(View.HEAT_MAP));
        return menu;
    }

    private Node spanMenu() {
        MenuButton menu = menu(
                "span",
                "",
                MonitorViewModel.SPANS.stream()
                        .map(span -> item(Words.period(span), () -> monitor.setSpan(span)))
                        .toList());
        menu.textProperty()
                .bind(monitor.viewportProperty().map(viewport -> Words.period(Duration.ofMillis(viewport.span()))));
        menu.setAccessibleText("Time shown");
        return menu;
    }

    private Node pauseButton() {
        Button button = Widgets.button("", Feather.PAUSE, monitor::pauseOrResume);
        button.setId("pause");
        monitor.viewportProperty().map(Viewport::isLive).subscribe(live -> {
            button.setText(live ? "Pause" : "Resume");
            button.setGraphic(new FontIcon(live ? Feather.PAUSE : Feather.PLAY));
        });
        return button;
    }

    private static MenuButton menu(String id, String text, List<MenuItem> items) {
        MenuButton menu = new MenuButton(text);
        menu.setId(id);
        menu.setMinWidth(USE_PREF_SIZE);
        menu.getItems().setAll(items);
        return menu;
    }

    private static MenuItem item(String text, Runnable action) {
        MenuItem item = new MenuItem(text);
        item.setOnAction(_ -> action.run());
        return item;
    }
}
