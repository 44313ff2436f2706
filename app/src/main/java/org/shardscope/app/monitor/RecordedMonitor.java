package org.shardscope.app.monitor;

import javafx.scene.layout.VBox;
import org.shardscope.app.monitor.board.Remarks;
import org.shardscope.app.monitor.board.View;
import org.shardscope.app.monitor.chart.TimeAxis;
import org.shardscope.app.monitor.history.History;
import org.shardscope.app.ui.Dialogs;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Lifetime;
import org.shardscope.app.ui.Tasks;

/** The Monitor's charts and explanations for a history that this window does not record. */
public final class RecordedMonitor extends VBox {
    private static final double EXPLANATION_HEIGHT = 150;

    public RecordedMonitor(
            History history, TimeAxis axis, boolean sharded, Tasks tasks, Dialogs dialogs, Runnable showSessions) {
        super(10);
        MonitorViewModel monitor = new MonitorViewModel(history, Remarks.RECORDED, axis, tasks);
        WhyPanel why = new WhyPanel(monitor, Remarks.RECORDED, sharded, showSessions);
        why.setMinHeight(EXPLANATION_HEIGHT);
        why.setPrefHeight(EXPLANATION_HEIGHT);
        getChildren()
                .addAll(
                        Layouts.growing(
                                new ChartPanel(monitor, new Exports(dialogs, tasks), View.offered(sharded), false)),
                        why);
        monitor.inSightProperty().bind(Lifetime.inSight(this));
    }
}
