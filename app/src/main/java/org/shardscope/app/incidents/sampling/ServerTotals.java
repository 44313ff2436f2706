package org.shardscope.app.incidents.sampling;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.shardscope.app.incidents.session.SeenDeadlock;
import org.shardscope.app.incidents.statement.WatchedStatement;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.admin.activity.DigestReader;
import org.shardscope.client.admin.activity.InnoDbGauge;

/**
 * What one server did between two readings, about ten seconds apart.
 *
 * @param statements empty if it does not tell
 */
public record ServerTotals(
        Subject server,
        Interval time,
        Optional<List<Executed>> statements,
        Map<InnoDbGauge, Double> gauges,
        Optional<SeenDeadlock> deadlock) {
    public record Executed(WatchedStatement statement, DigestReader.DigestDelta added) {}
}
