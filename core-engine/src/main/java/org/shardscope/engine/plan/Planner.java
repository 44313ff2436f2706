package org.shardscope.engine.plan;

import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.context.PlannerKind;
import org.shardscope.engine.plan.read.ReadPlanner;
import org.shardscope.engine.plan.read.rule.FirstRowsByKey;
import org.shardscope.engine.plan.usage.KeysReport;
import org.shardscope.engine.plan.write.WritePlanner;
import org.shardscope.engine.sql.Directives;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.Statement.Vexplain;
import org.shardscope.engine.value.SqlError;

/** Plans any statement that reads or writes rows. */
public final class Planner {
    private Planner() {}

    /** {@code text}, if given, is SQL that means the statement. Shards get it unchanged where they can. */
    public static Plan plan(Statement statement, @Nullable String text, PlanContext session) {
        PlanContext context = Directives.of(statement)
                .get("PLANNER")
                .map(PlannerKind::parse)
                .map(session::withPlanner)
                .orElse(session);
        return switch (statement) {
            case Query query ->
                new Plan.Read(
                        FirstRowsByKey.apply(query, context) instanceof Query ordered
                                ? ReadPlanner.plan(ordered, null, context)
                                : ReadPlanner.plan(query, text, context));
            case Statement.Insert _, Statement.Update _, Statement.Delete _, Statement.NextValues _ ->
                new Plan.Write(WritePlanner.plan(statement, context));
            case Vexplain vexplain -> vexplain(vexplain, context);
            default -> throw SqlError.unsupported("a plan for this kind of statement");
        };
    }

    private static Plan vexplain(Vexplain vexplain, PlanContext context) {
        Statement statement = vexplain.statement();
        Plan subject = plan(statement, null, context);
        return switch (vexplain.kind()) {
            case PLAN -> new Plan.Report("JSON", subject.describe().toJson(), subject);
            case KEYS -> new Plan.Report("ColumnUsage", KeysReport.of(statement, context), subject);
            case QUERIES, ALL, TRACE -> {
                // Vitess has no such guard on TRACE, which then writes unasked.
                if (!(statement instanceof Query) && !Directives.of(vexplain).isSet("EXECUTE_DML_QUERIES")) {
                    throw SqlError.general(
                            "VT09008: VEXPLAIN %s runs its statement. To allow a write, put /*vt+ EXECUTE_DML_QUERIES */ after VEXPLAIN"
                                    .formatted(vexplain.kind()));
                }
                yield new Plan.Observed(vexplain.kind(), subject);
            }
        };
    }
}
