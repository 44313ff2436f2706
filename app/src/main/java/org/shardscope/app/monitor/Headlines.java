package org.shardscope.app.monitor;

import javafx.scene.Node;
import javafx.scene.layout.ColumnConstraints;
import javafx.scene.layout.GridPane;

/** The row of figures above the charts: the newest, for the subject in focus. */
final class Headlines extends GridPane {
    private final Tile qps = new Tile("total-qps", "Queries per second");
    private final Tile lag = new Tile("worst-lag", "Worst replica lag");

    private final Tile tablets = new Tile("serving-tablets", "Serving");

    /** The backfill's tile takes the last place while it is visible. */
    Headlines(MonitorViewModel monitor, Node backfill, boolean sharded) {
        Tile third =
                sharded ? new Tile("throttler-state", "Throttler") : new Tile("threads-running", "Threads running");
        setHgap(10);
        setMinHeight(USE_PREF_SIZE);
        addRow(0, qps, lag, third, tablets);
        add(backfill, 3, 0);
        tablets.visibleProperty().bind(backfill.visibleProperty().not());
        for (int percent : new int[] {18, 24, 22, 36}) {
            ColumnConstraints column = new ColumnConstraints();
            // Only a backfill's progress needs more than an even share.
            column.percentWidthProperty().bind(backfill.visibleProperty().map(shown -> shown ? percent : 25));
            getColumnConstraints().add(column);
        }
        Runnable show = () -> monitor.latestProperty().get().ifPresent(sample -> {
            Summary summary = new Summary(sample, monitor.focusProperty().get());
            qps.show(summary.qps());
            lag.show(summary.lag());
            third.show(sharded ? summary.throttler() : summary.threadsRunning());
            tablets.show(summary.serving());
        });
        monitor.latestProperty().subscribe(show);
        monitor.focusProperty().subscribe(show);
    }
}
