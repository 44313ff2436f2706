package org.shardscope.app.monitor;

import atlantafx.base.controls.Spacer;
import java.util.List;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.monitor.board.Chart;
import org.shardscope.app.monitor.board.Heat;
import org.shardscope.app.monitor.board.View;
import org.shardscope.app.monitor.chart.BoardView;
import org.shardscope.app.monitor.chart.TimeControls;
import org.shardscope.app.ui.Segments;
import org.shardscope.app.ui.Widgets;

/** The charts, under the controls that choose and move them. */
final class ChartPanel extends VBox {
    private static final PseudoClass NARROW = PseudoClass.getPseudoClass("narrow");
    private static final double WIDTH_OF_TOOLS = 800;

    private final MonitorViewModel monitor;

    ChartPanel(MonitorViewModel monitor, Exports exports, List<View> views, boolean pauses) {
        this.monitor = monitor;
        getStyleClass().add("panel");
        BoardView charts = new BoardView(monitor.boardProperty(), monitor.axis(), false);
        HBox tools =
                new HBox(new Segments<>(views, View::title, monitor.viewProperty()), heatMeasureMenu(), new Spacer());
        tools.getChildren().addAll(TimeControls.of(monitor.axis(), pauses, monitor.outdatedProperty()));
        MenuButton export = Widgets.menu(
                "export",
                "Export",
                Widgets.item(
                        "export-csv",
                        "Figures as CSV…",
                        () -> exports.saveCsv(monitor.boardProperty().get())),
                Widgets.item("export-png", "Picture as PNG…", () -> exports.savePng(charts.picture())));
        export.setGraphic(new FontIcon(Feather.DOWNLOAD));
        tools.getChildren().add(export);
        widthProperty().subscribe(width -> tools.pseudoClassStateChanged(NARROW, width.doubleValue() < WIDTH_OF_TOOLS));
        tools.getStyleClass().add("chart-tools");
        tools.setMinWidth(0);
        VBox.setVgrow(charts, Priority.ALWAYS);
        getChildren().addAll(tools, charts);
    }

    private Node heatMeasureMenu() {
        MenuButton menu = Widgets.menu(
                "heat-measure",
                "Measure",
                Heat.MEASURES.stream()
                        .map(measure -> Widgets.item(
                                "heat-" + measure.key(),
                                Chart.titleOf(measure),
                                () -> monitor.heatMeasureProperty().set(measure)))
                        .toArray(MenuItem[]::new));

        Widgets.showWhile(menu, monitor.viewProperty().isEqualTo(View.HEAT_MAP));
        return menu;
    }
}
