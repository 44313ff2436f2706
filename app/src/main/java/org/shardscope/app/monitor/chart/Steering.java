package org.shardscope.app.monitor.chart;

import java.util.OptionalLong;
import org.shardscope.app.monitor.series.Subject;

/** What the user can do on the charts. */
public interface Steering {
    /** Multiplies the span. The anchor, from 0 at the left to 1 at the right, stays in place. */
    void zoom(double factor, double anchor);

    void pan(long millis);

    /** Picks the moment that "Why throttled" explains; none means the present. */
    void pin(OptionalLong time);

    void drill(Subject subject);
}
