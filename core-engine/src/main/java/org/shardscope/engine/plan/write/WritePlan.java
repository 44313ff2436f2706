package org.shardscope.engine.plan.write;

import java.util.List;
import org.shardscope.engine.plan.context.PlanDescription;
import org.shardscope.engine.plan.read.ReadPlan;

/** How a write runs. It is immutable, so it may be cached. */
public sealed interface WritePlan permits RoutedWrite, FixedWrite, InsertPlan, KeyedWrite, NextValuesPlan {
    PlanDescription describe();

    /** The reads that give the write its rows or values. */
    default List<ReadPlan> reads() {
        return List.of();
    }
}
