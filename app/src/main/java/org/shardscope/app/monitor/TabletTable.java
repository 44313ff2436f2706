package org.shardscope.app.monitor;

import atlantafx.base.theme.Styles;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableRow;
import javafx.scene.control.TableView;
import javafx.scene.control.Tooltip;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.Region;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.monitor.sampling.TabletState;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Figures;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Reason;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;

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

    private record Health(String text, Tone tone) implements Comparable<Health> {
        @Override
        public int compareTo(Health other) {
            return other.tone.compareTo(tone);
        }
    }

    private final MonitorViewModel monitor;

    TabletTable(MonitorViewModel monitor) {
        this.monitor = monitor;
        setId("tablets");
        getStyleClass().add(Styles.DENSE);
        setFixedCellSize(ROW_HEIGHT);
        setColumnResizePolicy(CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        setPlaceholder(Widgets.muted("No tablets yet"));
        addColumn(
                "Tablet",
                140,
                seen -> seen.state().subject().equals(Subject.CLUSTER)
                        ? "This server"
                        : seen.state().subject().name());
        addColumn(
                "Shard",
                105,
                seen -> seen.state().subject().shard().isEmpty()
                        ? "–"
                        : seen.state().subject().parent().name());
        addColumn("Type", 68, seen -> seen.state().role());
        addColumn("QPS", 68, seen -> seen.shown(Measure.QPS)).getStyleClass().add("numeric");
        addColumn("Lag", 68, Seen::lag).getStyleClass().add("numeric");
        TableColumn<Row, Health> status = addColumn("Status", 160, TabletTable::health);
        status.getStyleClass().add("status");
        status.setCellFactory(_ -> new HealthCell());
        setRowFactory(_ -> {
            TableRow<Row> row = new TableRow<>();
            row.setOnMouseClicked(event -> {
                if (event.getClickCount() == 2 && !row.isEmpty()) {
                    monitor.drill(row.getItem().subject());
                }
            });
            return row;
        });
        setOnKeyPressed(key -> {
            if (key.getCode() == KeyCode.ENTER && !getSelectionModel().isEmpty()) {
                monitor.drill(getSelectionModel().getSelectedItem().subject());
            }
        });
        monitor.latestProperty().subscribe(this::show);
        monitor.focusProperty().subscribe(this::show);
    }

    private <T> TableColumn<Row, T> addColumn(String title, double width, Function<Seen, T> value) {
        TableColumn<Row, T> column = new TableColumn<>(title);
        column.setCellValueFactory(cell -> cell.getValue().seen().map(value));
        column.setPrefWidth(width);
        column.setReorderable(false);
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

    private static Health health(Seen seen) {
        TabletState state = seen.state();
        boolean behind = seen.frame().figure(state.subject(), Measure.LAG).high()
                > seen.frame().lagLimit(state.subject());
        Reason.Stall stall = seen.frame().stalls(state.subject()).get(state.subject());
        if (stall != null) {
            return new Health(
                    stall.error().isEmpty()
                            ? "Replication " + stall.kind().predicate()
                            : stall.kind().title() + ": " + stall.error(),
                    Tone.DANGER);
        }
        return switch (state.condition()) {
            case UNREACHABLE ->
                new Health(state.problem().replace("Tablet " + state.subject().tablet(), "It"), Tone.DANGER);
            case NOT_SERVING -> new Health("Not serving", Tone.DANGER);
            case SHUT_DOWN -> new Health("Shut down", Tone.NEUTRAL);
            case UNKNOWN -> new Health("Unknown", Tone.NEUTRAL);
            case SERVING ->
                !state.problem().isEmpty()
                        ? new Health(state.problem(), Tone.WARNING)
                        : behind
                                ? new Health(
                                        Double.isNaN(seen.frame().threshold(state.subject(), Measure.LAG))
                                                ? "Far behind"
                                                : "Over the threshold",
                                        Tone.WARNING)
                                : new Health("Serving", Tone.SUCCESS);
        };
    }

    private static final class HealthCell extends TableCell<Row, Health> {
        private final Region dot = Widgets.dot(Tone.NEUTRAL);

        HealthCell() {
            Tooltip whole = new Tooltip();
            whole.textProperty().bind(textProperty());
            tooltipProperty().bind(textTruncatedProperty().map(truncated -> truncated ? whole : null));
        }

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
