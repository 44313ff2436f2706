package org.shardscope.app.monitor;

import atlantafx.base.theme.Styles;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableRow;
import javafx.scene.control.TableView;
import javafx.scene.input.KeyCode;
import org.shardscope.app.monitor.sampling.TabletState;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Figures;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Reason;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.ui.Status;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.table.TableColumns;

/** The newest figures of the tablets in focus. Rows are updated in place, so the scroll position and the selection stay. */
final class TabletTable extends TableView<TabletTable.Row> {
    private static final double ROW_HEIGHT = 25;

    record Row(Subject subject, ObjectProperty<Seen> seen) {}

    record Seen(TabletState state, Frame frame) {
        Shown shown(Measure measure) {
            return new Shown(
                    measure,
                    frame.has(state.subject(), measure) || state.condition() != TabletState.Condition.SERVING
                            ? Optional.of(frame.figure(state.subject(), measure))
                            : Optional.empty());
        }

        Shown lag() {
            if (state.subject().equals(Subject.CLUSTER) && !state.role().equals(TabletState.REPLICA)) {
                return new Shown(Measure.LAG, Optional.empty()); // Its figure is that of its replicas.
            }
            return shown(state.role().equals(TabletState.LEARNER) ? Measure.LEARNER_DELAY : Measure.LAG);
        }
    }

    /** Empty where the connection does not give that measure. */
    private record Shown(Measure measure, Optional<Figure> figure) implements Comparable<Shown> {
        private double rank() {
            return figure.filter(Figure::known).map(Figure::high).orElse(Double.NEGATIVE_INFINITY);
        }

        @Override
        public int compareTo(Shown other) {
            return Double.compare(rank(), other.rank());
        }

        @Override
        public String toString() {
            return figure.map(known -> Figures.text(measure, known)).orElse("–");
        }
    }

    private final MonitorViewModel monitor;

    TabletTable(MonitorViewModel monitor, boolean sharded) {
        this.monitor = monitor;
        Widgets.named("tablets", this);
        getStyleClass().add(Styles.DENSE);
        setFixedCellSize(ROW_HEIGHT);
        setColumnResizePolicy(CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        setPlaceholder(Widgets.muted(sharded ? "No tablets yet" : "No reading yet"));
        addText(
                sharded ? "Tablet" : "Server",
                140,
                seen -> seen.state().subject().equals(Subject.CLUSTER)
                        ? "This server"
                        : seen.state().subject().name());
        if (sharded) {
            addText("Shard", 95, seen -> seen.state().subject().parent().name());
        }
        addText("Type", 66, seen -> seen.state().role());
        addText("QPS", 66, seen -> seen.shown(Measure.QPS)).getStyleClass().add("numeric");
        addText("Lag", 68, Seen::lag).getStyleClass().add("numeric");
        TableColumn<Row, Status> status = addColumn("Status", 175, TabletTable::health, (cell, health) -> {
            cell.setText(health.text());
            cell.setGraphic(Widgets.dot(health.tone()));
        });
        status.getStyleClass().add("status");
        status.setComparator(Comparator.comparing(Status::tone).reversed());
        setRowFactory(_ -> {
            TableRow<Row> row = new TableRow<>();
            row.setOnMouseClicked(event -> {
                if (event.getClickCount() == 2 && !row.isEmpty()) {
                    monitor.axis().drill(row.getItem().subject());
                }
            });
            return row;
        });
        setOnKeyPressed(key -> {
            if (key.getCode() == KeyCode.ENTER && !getSelectionModel().isEmpty()) {
                monitor.axis().drill(getSelectionModel().getSelectedItem().subject());
            }
        });
        monitor.latestProperty().subscribe(this::show);
        monitor.focusProperty().subscribe(this::show);
    }

    private <T> TableColumn<Row, T> addText(String title, double width, Function<Seen, T> value) {
        return addColumn(title, width, value, (cell, item) -> cell.setText(String.valueOf(item)));
    }

    private <T> TableColumn<Row, T> addColumn(
            String title, double width, Function<Seen, T> value, BiConsumer<TableCell<Row, T>, T> paint) {
        TableColumn<Row, T> column = TableColumns.sortable(
                TableColumns.painted(title, width, row -> value.apply(row.seen().get()), paint));
        // A cell follows its row's newest figures.
        column.setCellValueFactory(cell -> cell.getValue().seen().map(value));
        getColumns().add(column);
        return column;
    }

    /** A tablet in focus stands among the others of its shard. */
    private void show() {
        Subject scope = monitor.focusProperty().get().upTo(Subject.Depth.SHARD);
        Map<Subject, Seen> tablets = new LinkedHashMap<>();
        monitor.latestProperty()
                .get()
                .ifPresent(sample -> sample.tablets().stream()
                        .filter(tablet -> scope.contains(tablet.subject()))
                        .forEach(tablet -> tablets.put(tablet.subject(), new Seen(tablet, sample.frame()))));
        if (tablets.size() == getItems().size()
                && getItems().stream().allMatch(row -> tablets.containsKey(row.subject()))) {
            getItems().forEach(row -> row.seen().set(tablets.get(row.subject())));
        } else {
            // Replacing the rows clears the sort order.
            List<TableColumn<Row, ?>> order = List.copyOf(getSortOrder());
            getItems()
                    .setAll(tablets.values().stream()
                            .map(seen -> new Row(seen.state().subject(), new SimpleObjectProperty<>(seen)))
                            .toList());
            getSortOrder().setAll(order);
        }
        if (!getSortOrder().isEmpty()) {
            sort();
        }
    }

    private static Status health(Seen seen) {
        TabletState state = seen.state();
        Reason.Stall stall = seen.frame().stalls(state.subject()).get(state.subject());
        if (stall != null) {
            return new Status(
                    stall.error().isEmpty()
                            ? "Replication " + stall.kind().predicate()
                            : stall.kind().title() + ": " + stall.error(),
                    Tone.DANGER);
        }
        return switch (state.condition()) {
            case UNREACHABLE ->
                new Status(state.problem().replace("Tablet " + state.subject().tablet(), "It"), Tone.DANGER);
            case NOT_SERVING -> new Status("Not serving", Tone.DANGER);
            case SHUT_DOWN -> new Status("Shut down", Tone.NEUTRAL);
            case UNKNOWN -> new Status("Unknown", Tone.NEUTRAL);
            case SERVING -> servingStatus(seen);
        };
    }

    private static Status servingStatus(Seen seen) {
        Subject tablet = seen.state().subject();
        if (!seen.state().problem().isEmpty()) {
            return new Status(seen.state().problem(), Tone.WARNING);
        }
        if (seen.lag().rank() > seen.frame().lagLimit(tablet)) {
            return new Status(
                    Double.isNaN(seen.frame().threshold(tablet, Measure.LAG)) ? "Far behind" : "Over the threshold",
                    Tone.WARNING);
        }
        return new Status("Serving", Tone.SUCCESS);
    }
}
