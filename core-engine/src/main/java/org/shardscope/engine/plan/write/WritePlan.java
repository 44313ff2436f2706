package org.shardscope.engine.plan.write;

import org.shardscope.engine.plan.PlanNode;

/** How a write runs. It is immutable, so it may be cached. */
public sealed interface WritePlan permits RoutedWrite, FixedWrite, InsertPlan, KeyedWrite, NextValuesPlan {
    PlanNode describe();
}
