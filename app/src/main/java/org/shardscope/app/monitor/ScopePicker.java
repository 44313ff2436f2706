package org.shardscope.app.monitor;

import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.scene.control.ComboBox;
import javafx.scene.control.ListCell;
import javafx.scene.layout.HBox;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.monitor.sampling.Sample;
import org.shardscope.app.monitor.sampling.TabletState;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.monitor.series.Subject.Depth;

/** The path from the cluster down to a tablet. Each step lists what lies under the step before. */
final class ScopePicker extends HBox {
    private final Map<Depth, ComboBox<Subject>> steps = new EnumMap<>(Depth.class);
    private final MonitorViewModel monitor;
    private boolean updating;

    ScopePicker(MonitorViewModel monitor) {
        this.monitor = monitor;
        getStyleClass().add("scope-picker");
        for (Depth depth : List.of(Depth.KEYSPACE, Depth.SHARD, Depth.TABLET)) {
            String noun = depth.name().toLowerCase(Locale.ROOT);
            ComboBox<Subject> step = new ComboBox<>();
            step.setId("scope-" + noun);
            step.setAccessibleText(noun);
            step.setButtonCell(new NameCell(depth, noun));
            step.setCellFactory(_ -> new NameCell(depth, noun));
            step.valueProperty().addListener((_, _, chosen) -> {
                if (!updating && chosen != null) {
                    // A list must not be replaced while it reports its own selection.
                    Platform.runLater(() -> monitor.drill(chosen));
                }
            });
            steps.put(depth, step);
            getChildren().add(step);
        }
        monitor.latestProperty().subscribe(this::update);
        monitor.focusProperty().subscribe(_ -> update());
    }

    private void update() {
        Subject focus = monitor.focusProperty().get();
        List<TabletState> tablets =
                monitor.latestProperty().get().map(Sample::tablets).orElse(List.of());
        updating = true;
        steps.forEach((depth, step) -> {
            Subject above = focus.upTo(depth.above());
            List<Subject> choices = Stream.concat(
                            Stream.of(above, focus.upTo(depth)),
                            tablets.stream()
                                    .map(tablet -> tablet.subject().upTo(depth))
                                    .filter(above::contains))
                    .distinct()
                    .sorted()
                    .toList();
            if (!choices.equals(step.getItems())) {
                step.getItems().setAll(choices);
            }
            step.setValue(focus.upTo(depth));
        });
        updating = false;
    }

    private static final class NameCell extends ListCell<Subject> {
        private final Depth depth;
        private final String noun;

        NameCell(Depth depth, String noun) {
            this.depth = depth;
            this.noun = noun;
        }

        @Override
        protected void updateItem(@Nullable Subject subject, boolean empty) {
            super.updateItem(subject, empty);
            setText(subject == null ? null : subject.depth() == depth ? subject.name() : "All " + noun + "s");
        }
    }
}
