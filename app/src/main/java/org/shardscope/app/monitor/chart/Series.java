package org.shardscope.app.monitor.chart;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;
import javafx.scene.control.Label;
import javafx.scene.layout.Region;
import org.shardscope.app.monitor.sampling.Sample;
import org.shardscope.app.monitor.sampling.ShardSample;
import org.shardscope.app.ui.Widgets;
import org.shardscope.client.topology.Shard;

/** One line of a chart. Its colour is the name of a role colour in the stylesheet. */
record Series(String name, String color, Function<Sample, OptionalDouble> value) {
    static final String TOTAL_COLOR = "-color-series-total";

    private static final int SHARD_COLORS = 8;

    /** A line for each shard, named and coloured alike on every chart. */
    static List<Series> perShard(List<Shard> shards, Function<ShardSample, OptionalDouble> value) {

        List<Series> lines = new ArrayList<>();
        for (Shard shard : shards) {
            String id = shard.id();
            lines.add(new Series(
                    id,
                    "-color-series-" + lines.size() % SHARD_COLORS,
                    sample -> sample.shard(id).map(value).orElse(OptionalDouble.empty())));
        }
        return lines;
    }

    static Label key(String name, String color, String shape) {
        Region swatch = new Region();
        swatch.getStyleClass().add(shape);
        swatch.setStyle("-color-swatch: " + color);
        Label label = Widgets.label(name, "legend-key");
        label.setGraphic(swatch);
        return label;
    }

    Label key() {
        return key(name, color, "line-swatch");
    }
}
