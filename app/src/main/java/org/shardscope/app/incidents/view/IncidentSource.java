package org.shardscope.app.incidents.view;

import java.util.Optional;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.incidents.IncidentRecorder;
import org.shardscope.app.incidents.history.IncidentHistory;
import org.shardscope.app.monitor.Recording;
import org.shardscope.app.monitor.chart.TimeAxis;
import org.shardscope.app.monitor.history.History;

/**
 * What the Incidents screen shows.
 *
 * @param live empty for a folder that this window does not record
 */
public record IncidentSource(
        History monitor, IncidentHistory incidents, TimeAxis axis, boolean sharded, Optional<Live> live) {
    /** An open connection, and what watches it. */
    public record Live(ScreenContext context, Recording recording, IncidentRecorder recorder) {}

    public static IncidentSource of(Live live, TimeAxis axis) {
        return new IncidentSource(
                live.recording().history(),
                live.recorder().history(),
                axis,
                live.context().connection().capabilities().sharded(),
                Optional.of(live));
    }
}
