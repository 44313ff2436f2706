package org.shardscope.app.incidents.sampling;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.shardscope.app.incidents.session.SessionMoment;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.admin.activity.Limitation;

/**
 * One second of all servers.
 *
 * @param read the servers whose sessions the moment has. One that is asked less often is there as it last answered
 * @param fresh those of them that have answered since the last tick
 * @param limitations what cannot be seen, and on which servers
 */
public record ActivityTick(
        Interval time,
        SessionMoment moment,
        Set<Subject> read,
        Set<Subject> fresh,
        Map<Limitation, List<Subject>> limitations) {}
