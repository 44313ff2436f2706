package org.shardscope.app.monitor.sampling;

import java.util.Locale;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;

/**
 * How a tablet answered.
 *
 * @param role its type in lower case, or "learner"
 * @param problem a sentence; empty if all is well
 */
public record TabletState(Subject subject, String role, Condition condition, String problem) {
    public static final String PRIMARY = "primary";
    public static final String REPLICA = "replica";
    public static final String LEARNER = "learner";

    public enum Condition {
        SERVING,
        NOT_SERVING,
        UNREACHABLE,
        /** Still in the topology, but without an address, as a clean stop leaves it. */
        SHUT_DOWN,
        /** What would tell cannot be reached. */
        UNKNOWN
    }

    TabletState unseen() {
        return new TabletState(subject, role, Condition.UNKNOWN, "");
    }

    public static String roleOf(Tablet tablet) {
        return tablet.type() == TabletType.RDONLY && tablet.tags().containsKey(LEARNER)
                ? LEARNER
                : tablet.type().name().toLowerCase(Locale.ROOT);
    }
}
