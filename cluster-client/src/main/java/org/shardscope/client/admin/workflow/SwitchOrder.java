package org.shardscope.client.admin.workflow;

import java.time.Duration;
import java.util.List;
import org.shardscope.client.admin.routing.RoutedName;
import org.shardscope.client.topology.TabletType;

/**
 * Which traffic is to go where.
 *
 * @param back to the source, rather than to the target
 * @param cells where reads are switched; empty for all
 * @param lagLimit beyond this lag the switch is refused
 */
public record SwitchOrder(boolean back, List<TabletType> types, List<String> cells, Duration lagLimit) {
    public static final SwitchOrder EVERYTHING =
            new SwitchOrder(false, RoutedName.TRAFFIC, List.of(), Workflows.SWITCH_LIMIT);

    /** The types that are not yet where they are to go. Vitess refuses to reverse one that was never switched. */
    public List<TabletType> moving(Traffic traffic) {
        Traffic.Share done = back ? Traffic.Share.NONE : Traffic.Share.ALL;
        return types.stream().filter(type -> traffic.of(type) != done).toList();
    }

    public WorkflowStep step() {
        return back ? WorkflowStep.REVERSE : WorkflowStep.SWITCH;
    }

    public boolean movesWrites(Traffic traffic) {
        return moving(traffic).contains(TabletType.PRIMARY);
    }
}
