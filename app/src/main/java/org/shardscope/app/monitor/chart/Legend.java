package org.shardscope.app.monitor.chart;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import org.shardscope.app.monitor.board.Chart;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.ui.Widgets;

/** A row of whole keys, with a count in place of those that do not fit. A key that stands for a subject leads to it. */
final class Legend extends HBox {
    private static final double ROOM_OF_COUNT = 36;

    /** {@code shape} is the style class of its swatch. */
    record Key(String name, String color, String shape, Optional<Subject> target) {
        Key(String name, String color, String shape) {
            this(name, color, shape, Optional.empty());
        }

        static Key of(Chart.Line line, Subject focus) {
            return new Key(
                    line.name(),
                    line.color(),
                    line.ofLearner() ? "dash-swatch" : "line-swatch",
                    Optional.of(line.subject()).filter(subject -> !subject.equals(focus)));
        }

        static Key of(Event.Kind kind) {
            String name =
                    switch (kind) {
                        case REPARENT -> "Reparent";
                        case CONFIGURATION -> "Configuration";
                        case TOPOLOGY -> "Topology";
                        case SCHEMA -> "Schema";
                        case TRAFFIC -> "Traffic";
                        case KILL -> "Kill";
                        case RESTART -> "Restart";
                        case ALERT -> "Alert";
                    };
            return new Key(name, colorOf(kind), "marker-swatch");
        }

        Label label() {
            Region swatch = new Region();
            swatch.getStyleClass().add(shape);
            swatch.setStyle("-color-swatch: " + color);
            Label label = Widgets.label(name, "legend-key");
            label.setGraphic(swatch);
            return label;
        }
    }

    private final TimeAxis axis;
    private final Label more = Widgets.label("", "legend-key");
    private final List<Label> labels = new ArrayList<>();
    private List<Key> shown = List.of();

    Legend(TimeAxis axis) {
        this.axis = axis;
        getStyleClass().add("legend");
        setMinWidth(0);
        more.setManaged(false);
        more.setTooltip(Widgets.longTooltip(""));
    }

    static String colorOf(Event.Kind kind) {
        return switch (kind) {
            case REPARENT -> "-color-series-2";
            case CONFIGURATION -> "-color-accent-fg";
            case TOPOLOGY -> "-color-fg-muted";
            case SCHEMA -> "-color-series-3";
            case TRAFFIC -> "-color-success-fg";
            case KILL -> "-color-warning-fg";
            case RESTART -> "-color-fg-default";
            case ALERT -> "-color-danger-fg";
        };
    }

    void show(List<Key> keys) {
        if (keys.equals(shown)) {
            return;
        }
        shown = List.copyOf(keys);
        labels.clear();
        for (Key key : keys) {
            Label label = key.label();
            key.target().ifPresent(subject -> {
                label.getStyleClass().add("leads");
                label.setOnMouseClicked(_ -> axis.drill(subject));
            });
            labels.add(label);
        }
        getChildren().setAll(labels);
        getChildren().add(more);
    }

    /** The last keys stay, as they are the total and the threshold. */
    @Override
    protected void layoutChildren() {
        boolean crowded = prefWidth(-1) > getWidth() + 1;
        double right = getWidth();
        int left = labels.size();
        for (; left > 0 && (!crowded || right - labels.get(left - 1).prefWidth(-1) >= ROOM_OF_COUNT); left--) {
            right = place(labels.get(left - 1), right) - getSpacing();
        }
        for (int i = 0; i < labels.size(); i++) {
            labels.get(i).setVisible(i >= left);
        }
        more.setVisible(left > 0);
        more.setText("+" + left);
        more.getTooltip().setText(shown.stream().limit(left).map(Key::name).collect(joining(", ")));
        place(more, right);
    }

    private double place(Label label, double right) {
        label.autosize();
        label.relocate(snapPositionX(right - label.getWidth()), snapPositionY((getHeight() - label.getHeight()) / 2));
        return right - label.getWidth();
    }
}
