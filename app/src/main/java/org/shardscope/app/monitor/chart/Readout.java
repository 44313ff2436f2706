package org.shardscope.app.monitor.chart;

import atlantafx.base.theme.Styles;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import javafx.scene.control.Label;
import javafx.scene.layout.GridPane;
import org.shardscope.app.monitor.sampling.Sample;
import org.shardscope.app.monitor.sampling.ShardSample;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;

/** The exact values of the sample under the pointer. */
final class Readout extends GridPane {
    private static final DateTimeFormatter CLOCK =
            DateTimeFormatter.ofPattern("HH:mm:ss.SSS").withZone(ZoneId.systemDefault());

    Readout() {
        getStyleClass().add("readout");
    }

    void show(Sample sample) {
        getChildren().clear();
        addRow(
                0,
                Widgets.label(CLOCK.format(sample.time()), "strong"),
                figure("QPS", Styles.TEXT_MUTED),
                figure("Lag", Styles.TEXT_MUTED));
        List<Series> lines =
                Series.perShard(sample.shards().stream().map(ShardSample::shard).toList(), ShardSample::qps);
        for (int i = 0; i < lines.size(); i++) {
            ShardSample shard = sample.shards().get(i);
            addRow(
                    i + 1,
                    lines.get(i).key(),
                    figure(Figures.qps(shard.qps(), 1), "mono"),
                    figure(Figures.lag(shard.lag(), 3), "mono"));
            if (shard.throttled()) {
                add(Widgets.badge("throttled", Tone.WARNING), 3, i + 1);
            }
        }
        addRow(
                lines.size() + 1,
                Series.key("Total", Series.TOTAL_COLOR, "line-swatch"),
                figure(Figures.qps(sample.qps(), 1), "mono"));
    }

    private static Label figure(String text, String styleClass) {
        return Widgets.label(text, "figure", styleClass);
    }
}
