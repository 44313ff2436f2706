package org.shardscope.app.monitor;

import java.util.stream.Collectors;
import javafx.scene.layout.ColumnConstraints;
import javafx.scene.layout.GridPane;
import org.shardscope.app.monitor.backfill.Backfill;
import org.shardscope.app.monitor.chart.Figures;
import org.shardscope.app.monitor.sampling.Lag;
import org.shardscope.app.monitor.sampling.Sample;
import org.shardscope.app.monitor.sampling.ShardSample;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Words;

/** The row of figures above the charts. */
final class Headlines extends GridPane {
    private final Tile qps = new Tile("total-qps", "Queries per second");
    private final Tile lag = new Tile("worst-lag", "Worst replica lag");
    private final Tile throttler = new Tile("throttler-state", "Throttler");
    private final Tile backfill = new Tile("backfill-state", "Backfill");

    Headlines(MonitorViewModel monitor, BackfillViewModel backfillModel) {
        setHgap(10);
        setMinHeight(USE_PREF_SIZE);
        addRow(0, qps, lag, throttler, backfill);
        for (int percent : new int[] {20, 20, 24, 36}) {
            ColumnConstraints column = new ColumnConstraints();
            column.setPercentWidth(percent);
            getColumnConstraints().add(column);
        }
        monitor.latestProperty().subscribe(latest -> latest.ifPresent(this::show));
        backfillModel.stateProperty().subscribe(this::showBackfill);
    }

    private void show(Sample sample) {
        long tablets = sample.shards().stream()
                .mapToLong(shard -> shard.tablets().size())
                .sum();
        qps.show(
                Figures.qps(sample.qps(), 0),
                Tone.NEUTRAL,
                (sample.qps().isPresent() ? "on " : "needs all ") + Words.count(tablets, "tablet"));
        Lag worst = sample.worstLag();
        lag.show(
                Figures.lag(worst, 2),
                worst.exceeded() ? Tone.WARNING : Tone.NEUTRAL,
                switch (worst) {
                    case Lag.Measured measured -> "threshold " + Figures.plain(measured.threshold()) + " s";
                    case Lag.Unknown.OFF -> "not measured";
                    case Lag.Unknown.STALE -> "no recent heartbeat";
                    case Lag.Unknown.MISSING -> "a tablet gave no figure";
                });
        if (sample.throttled()) {
            String shards = sample.shards().stream()
                    .filter(ShardSample::throttled)
                    .map(shard -> shard.shard().id())
                    .collect(Collectors.joining(", "));
            throttler.show("Throttling", Tone.WARNING, "lag on " + shards);
        } else if (worst instanceof Lag.Measured) {
            throttler.show("Open", Tone.SUCCESS, "lag is within the threshold");
        } else if (worst == Lag.Unknown.OFF) {
            throttler.show("Off", Tone.NEUTRAL, "every check is granted");
        } else {
            throttler.show("Unknown", Tone.NEUTRAL, "lag is not known");
        }
    }

    private void showBackfill(BackfillViewModel.State state) {
        switch (state) {
            case BackfillViewModel.Idle.LOOKING_FOR_TABLE -> backfill.show("…", Tone.NEUTRAL, "");
            case BackfillViewModel.Idle.NO_TABLE ->
                backfill.show("Unavailable", Tone.NEUTRAL, "it writes only to its own table in the sample keyspace");
            case BackfillViewModel.Idle.READY ->
                backfill.show(
                        "Ready",
                        Tone.NEUTRAL,
                        "%s insert %s at a time for %d s"
                                .formatted(
                                        Words.count(Backfill.WRITERS, "writer"),
                                        Words.count(Backfill.BATCH_ROWS, "row"),
                                        BackfillViewModel.DURATION.toSeconds()));
            case BackfillViewModel.Running(Backfill.Progress progress) ->
                backfill.show(
                        Words.count(progress.rows(), "row"),
                        Tone.ACCENT,
                        switch (progress.phase()) {
                            case WAITING_FOR_REPLICAS -> "waiting for the replicas to catch up";
                            case WRITING ->
                                "%d s left  ·  %d of %d writers backing off"
                                        .formatted(progress.left().toSeconds(), progress.sleeping(), Backfill.WRITERS);
                            case EMPTYING -> "emptying its table";
                        });
            case BackfillViewModel.Finished(Backfill.Outcome outcome) ->
                backfill.show(
                        Words.count(outcome.rows(), "row"),
                        Tone.NEUTRAL,
                        switch (outcome.ending()) {
                            case TIME_UP -> "finished, and its table is empty again";
                            case STOPPED -> "stopped, and its table is empty again";
                            case BACKLOG_FULL -> "stopped early: the replicas' backlog reached its disk limit";
                        });
            case BackfillViewModel.Failed(String reason) -> backfill.show("Failed", Tone.DANGER, reason);
        }
    }
}
