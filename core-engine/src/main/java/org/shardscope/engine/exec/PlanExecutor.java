package org.shardscope.engine.exec;

import org.shardscope.engine.exec.read.ReadExecutor;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.exec.write.UnseenIds;
import org.shardscope.engine.exec.write.WriteExecutor;
import org.shardscope.engine.plan.Plan;
import org.shardscope.engine.wire.Reply;

/** Runs any plan. */
public final class PlanExecutor {
    private final WriteExecutor writes = new WriteExecutor();

    public UnseenIds expectUnseenIds() {
        return writes.expectUnseenIds();
    }

    public Reply execute(Plan plan, ShardSession session) {
        return switch (plan) {
            case Plan.Read read -> ReadExecutor.execute(read.plan(), session);
            case Plan.Write write -> writes.execute(write.plan(), session);
            case Plan.Report report -> VexplainRunner.oneCell(report.column(), report.text());
            case Plan.Observed observed -> new VexplainRunner(this, session).observe(observed);
        };
    }
}
