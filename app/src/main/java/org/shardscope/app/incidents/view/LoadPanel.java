package org.shardscope.app.incidents.view;

import atlantafx.base.controls.Spacer;
import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.css.PseudoClass;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.shardscope.app.incidents.history.LoadChart;
import org.shardscope.app.incidents.history.LoadDimension;
import org.shardscope.app.incidents.statement.WatchedStatement;
import org.shardscope.app.monitor.board.Board;
import org.shardscope.app.monitor.chart.BoardView;
import org.shardscope.app.monitor.chart.TimeControls;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Segments;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;

/** The load over time, with its parts listed beside it. */
final class LoadPanel extends VBox {
    private final IncidentsViewModel model;
    private final List<Button> keys = new ArrayList<>();

    LoadPanel(IncidentsViewModel model, Consumer<WatchedStatement> showStatement) {
        this.model = model;
        getStyleClass().add("panel");
        List<Optional<LoadDimension>> views = Stream.concat(
                        Stream.of(LoadDimension.values()).map(Optional::of), Stream.of(Optional.<LoadDimension>empty()))
                .toList();

        HBox tools = new HBox(new Segments<>(views, this::title, model.dimension), new Spacer());
        tools.getChildren()
                .addAll(TimeControls.of(model.axis, model.source.live().isPresent(), model.catchingUp()));
        tools.getStyleClass().add("chart-tools");

        BoardView charts = new BoardView(
                model.load
                        .stateProperty()
                        .map(state -> state.value().map(LoadBoard::board).orElse(Board.EMPTY)),
                model.axis,
                true);
        VBox legend = new VBox();
        legend.setId("load-legend");
        legend.setMinHeight(0);
        for (int i = 0; i <= LoadBoard.MOST_SERIES; i++) {
            int index = i;
            keys.add(new Button());
            keys.getLast()
                    .setOnAction(_ -> model.load
                            .value()
                            .map(board -> board.load().series())
                            .filter(all -> index < all.size())
                            .ifPresent(all -> {
                                all.get(index).statement().ifPresent(showStatement);
                                all.get(index).place().ifPresent(model.axis::drill);
                            }));
            style(keys.getLast());
        }
        legend.getChildren().addAll(keys);
        Widgets.showWhile(
                legend,
                model.dimension.flatMap(by -> keys.getFirst().visibleProperty().map(any -> any && by.isPresent())));
        model.load.stateProperty().subscribe(this::showKeys);
        model.axis.selectionProperty().subscribe(_ -> showKeys());

        HBox body = new HBox(Layouts.even(charts), legend);
        body.setMinHeight(0);
        getChildren().addAll(tools, Layouts.growing(body));
        setMinHeight(0);
    }

    private String title(Optional<LoadDimension> view) {
        return view.map(by -> by == LoadDimension.SHARD && !model.source.sharded() ? "Server" : by.title())
                .orElse("InnoDB");
    }

    private static void style(Button key) {
        Region swatch = new Region();
        swatch.getStyleClass().add("area-swatch");

        key.setGraphic(Layouts.row(swatch, Widgets.label("", "load-mean")));
        key.getStyleClass().setAll("load-key");
        key.setMnemonicParsing(false);
        key.setMaxWidth(Double.MAX_VALUE);
        key.setTooltip(Widgets.longTooltip(""));
    }

    /** The buttons stay, so that the focus and a click under way survive each reading. */
    private void showKeys() {
        Optional<LoadBoard> board = model.load.value();
        List<LoadChart.Series> all = board.map(read -> read.load().series()).orElse(List.of());
        for (int i = 0; i < keys.size(); i++) {
            Button key = keys.get(i);
            key.setVisible(i < all.size());
            if (i < all.size()) {
                LoadChart.Series series = all.get(i);
                double mean = board.orElseThrow().mean(i, model.axis.described());
                key.setStyle(
                        "-color-swatch: " + board.orElseThrow().lines().get(i).color());
                key.setDisable(!(mean > 0));
                boolean twice = all.stream()
                                .filter(other -> other.name().equals(series.name()))
                                .count()
                        > 1;
                String name = series.statement()
                                .filter(_ -> twice)
                                .map(statement -> statement.database() + ": ")
                                .orElse("")
                        + series.name();
                key.setText(Ascii.truncate(name, 100, "…"));
                key.getTooltip().setText(name);
                ((Label) key.getGraphic().lookup(".load-mean"))
                        .setText(Double.isNaN(mean) ? Words.NONE : Words.number(mean, mean < 100 ? 2 : 0));
                boolean leads = series.statement().isPresent() || series.place().isPresent();
                key.pseudoClassStateChanged(PseudoClass.getPseudoClass("leads"), leads);
                key.setFocusTraversable(leads);
            }
        }
    }
}
