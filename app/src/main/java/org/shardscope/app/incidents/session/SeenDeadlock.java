package org.shardscope.app.incidents.session;

import java.util.List;
import org.shardscope.app.monitor.series.Subject;

/** A deadlock that a server ended. */
public record SeenDeadlock(long time, Subject server, List<Side> sides) {
    /**
     * One of its transactions.
     *
     * @param wanted the lock that it waited for, in words
     */
    public record Side(long connection, String statement, String wanted, boolean rolledBack) {}
}
