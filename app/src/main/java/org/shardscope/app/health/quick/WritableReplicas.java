package org.shardscope.app.health.quick;

import static org.shardscope.app.health.check.Severity.WARNING;

import java.util.List;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.health.check.ServerSet;

/** A replica must refuse clients' writes. */
public final class WritableReplicas extends ServerSetCheck {
    public WritableReplicas() {
        super("writable-replica", "Writable replicas");
    }

    @Override
    void judge(List<ServerSet> sets, CheckOutcome outcome) {
        for (ServerSet set : sets) {
            set.replicas().stream()
                    .filter(replica -> !replica.isOn("read_only"))
                    .forEach(replica -> outcome.found(
                                    WARNING, replica.name(), "This replica of " + set.name() + " takes writes.")
                            .causing("A write to it is on no other server, and can stop its replication.")
                            .shownBy("read_only = " + replica.value("read_only"))
                            .fixedBy(new Fix.Manual(
                                    "Run SET GLOBAL %s = ON on its server, and put that in its configuration."
                                            .formatted(
                                                    replica.values().containsKey("super_read_only")
                                                            ? "super_read_only"
                                                            : "read_only"))));
        }
    }
}
