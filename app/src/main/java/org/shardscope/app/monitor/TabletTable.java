package org.shardscope.app.monitor;

import atlantafx.base.theme.Styles;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.layout.Region;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.monitor.chart.Figures;
import org.shardscope.app.monitor.sampling.Sample;
import org.shardscope.app.monitor.sampling.TabletSample;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;

/** Each tablet's newest figures. Rows are updated in place, so the scroll position and the selection stay. */
final class TabletTable extends TableView<TabletTable.Row> {
    private static final double ROW_HEIGHT = 25;
    private static final int MOST_ROWS_SHOWN = 6;

    record Row(Shard shard, Tablet tablet, ObjectProperty<TabletSample> sample) {}

    private record Health(String text, Tone tone) {}

    TabletTable(ObservableValue<Optional<Sample>> latest) {
        setId("tablets");
        getStyleClass().add(Styles.DENSE);
        setFixedCellSize(ROW_HEIGHT);
        setColumnResizePolicy(CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        setPlaceholder(Widgets.muted("No tablets yet"));
        addColumn("Tablet", 170, (_, sample) -> sample.tablet().alias());
        addColumn("Shard", 130, (shard, _) -> shard.id());
        addColumn("Type", 100, (_, sample) -> sample.tablet().type().name().toLowerCase(Locale.ROOT));
        addColumn("QPS", 90, (_, sample) -> Figures.qps(sample.qps(), 0))
                .getStyleClass()
                .add("numeric");
        addColumn("Lag", 90, (_, sample) -> Figures.lag(sample.lag(), 2))
                .getStyleClass()
                .add("numeric");
        TableColumn<Row, Health> status = addColumn("Status", 420, (_, sample) -> health(sample));
        status.getStyleClass().add("status");
        status.setCellFactory(_ -> new HealthCell());
        latest.subscribe(sample -> sample.ifPresent(this::show));
    }

    private <T> TableColumn<Row, T> addColumn(String title, double width, BiFunction<Shard, TabletSample, T> value) {
        TableColumn<Row, T> column = new TableColumn<>(title);
        column.setCellValueFactory(cell -> cell.getValue()
                .sample()
                .map(sample -> value.apply(cell.getValue().shard(), sample)));
        column.setPrefWidth(width);
        column.setSortable(false);
        column.setReorderable(false);
        getColumns().add(column);
        return column;
    }

    private void show(Sample sample) {
        List<TabletSample> tablets = sample.shards().stream()
                .flatMap(shard -> shard.tablets().stream())
                .toList();
        if (tablets.stream()
                .map(TabletSample::tablet)
                .toList()
                .equals(getItems().stream().map(Row::tablet).toList())) {
            for (int i = 0; i < tablets.size(); i++) {
                getItems().get(i).sample().set(tablets.get(i));
            }
            return;
        }
        getItems()
                .setAll(sample.shards().stream()
                        .flatMap(shard -> shard.tablets().stream()
                                .map(tablet ->
                                        new Row(shard.shard(), tablet.tablet(), new SimpleObjectProperty<>(tablet))))
                        .toList());
        setPrefHeight(31 + ROW_HEIGHT * Math.clamp(tablets.size(), 1, MOST_ROWS_SHOWN));
    }

    private static Health health(TabletSample sample) {
        return sample.problem()
                .map(problem -> new Health(problem, Tone.DANGER))
                .orElseGet(() -> sample.lag().exceeded()
                        ? new Health("Serving, behind the threshold", Tone.WARNING)
                        : new Health("Serving", Tone.SUCCESS));
    }

    private static final class HealthCell extends TableCell<Row, Health> {
        private final Region dot = Widgets.dot(Tone.NEUTRAL);

        @Override
        protected void updateItem(@Nullable Health health, boolean empty) {
            super.updateItem(health, empty);
            setText(health == null ? null : health.text());
            setGraphic(health == null ? null : dot);
            if (health != null) {
                health.tone().applyTo(dot);
            }
        }
    }
}
