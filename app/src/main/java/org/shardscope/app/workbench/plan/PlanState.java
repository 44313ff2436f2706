package org.shardscope.app.workbench.plan;

import org.shardscope.client.plan.PlanNode;

/** What the plan panel shows. */
public sealed interface PlanState {
    enum Phase implements PlanState {
        IDLE,
        PLANNING
    }

    record Planned(PlanNode root) implements PlanState {}

    record NoPlan(String reason) implements PlanState {}
}
