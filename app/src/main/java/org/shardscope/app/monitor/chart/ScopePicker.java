package org.shardscope.app.monitor.chart;

import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.ComboBox;
import javafx.scene.control.ListCell;
import javafx.scene.layout.HBox;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.monitor.series.Subject.Depth;
import org.shardscope.app.ui.Widgets;

/** The path from the cluster down to a tablet. Each step lists what lies under the step before. */
public final class ScopePicker extends HBox {
    private final Map<Depth, ComboBox<Subject>> steps = new EnumMap<>(Depth.class);
    private final TimeAxis axis;
    private final ObservableValue<List<Subject>> servers;
    private boolean updating;

    /** Without shards there is one step, which shows once there are servers to choose from. */
    public ScopePicker(TimeAxis axis, ObservableValue<List<Subject>> servers, boolean sharded) {
        this.axis = axis;
        this.servers = servers;
        Widgets.showWhile(this, servers.map(all -> sharded || all.size() > 1));
        getStyleClass().add("scope-picker");
        for (Depth depth : sharded ? List.of(Depth.KEYSPACE, Depth.SHARD, Depth.TABLET) : List.of(Depth.TABLET)) {
            String noun = sharded ? depth.name().toLowerCase(Locale.ROOT) : "server";
            ComboBox<Subject> step = new ComboBox<>();
            step.setId("scope-" + noun);
            step.setAccessibleText(noun);
            step.setButtonCell(new NameCell(depth, noun));
            step.setCellFactory(_ -> new NameCell(depth, noun));
            step.valueProperty().addListener((_, _, chosen) -> {
                if (!updating && chosen != null) {
                    // A list must not be replaced while it reports its own selection.
                    Platform.runLater(() -> axis.drill(chosen));
                }
            });
            steps.put(depth, step);
            getChildren().add(step);
        }
        servers.subscribe(this::update);
        axis.focusProperty().subscribe(_ -> update());
    }

    private void update() {
        Subject focus = axis.focusProperty().get();
        updating = true;
        steps.forEach((depth, step) -> {
            Subject above = focus.upTo(depth.above());
            List<Subject> choices = Stream.concat(
                            Stream.of(above, focus.upTo(depth)),
                            servers.getValue().stream()
                                    .map(server -> server.upTo(depth))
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
