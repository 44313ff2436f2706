package org.shardscope.engine.plan;

import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.context.PlanDescription;
import org.shardscope.engine.plan.read.ReadPlan;
import org.shardscope.engine.plan.write.WritePlan;
import org.shardscope.engine.sql.Statement;

/** How to run a statement. Immutable, so sessions with the same {@link PlanContext} can share it. */
public sealed interface Plan {
    /** The tree that VEXPLAIN PLAN shows. */
    PlanDescription describe();

    record Read(ReadPlan plan) implements Plan {
        @Override
        public PlanDescription describe() {
            return plan.describe();
        }
    }

    record Write(WritePlan plan) implements Plan {
        @Override
        public PlanDescription describe() {
            return plan.describe();
        }
    }

    /** A VEXPLAIN whose answer is known without running anything. */
    record Report(String column, String text, Plan subject) implements Plan {
        @Override
        public PlanDescription describe() {
            return subject.describe();
        }
    }

    /** A VEXPLAIN that runs its statement, and reports what happened. */
    record Observed(Statement.Vexplain.Kind kind, Plan subject) implements Plan {
        @Override
        public PlanDescription describe() {
            return subject.describe();
        }
    }
}
