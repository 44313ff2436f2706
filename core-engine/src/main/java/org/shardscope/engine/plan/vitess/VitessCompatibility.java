package org.shardscope.engine.plan.vitess;

import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.Plan;
import org.shardscope.engine.plan.Planner;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.context.PlanDescription;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.Statement.Vexplain;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** Tells a session what Vitess would do: in a plan, and by refusing if its {@code compatibility} is set. */
public final class VitessCompatibility {
    /** A driver asks for MariaDB's variables when it connects, because the gateway says that it is MariaDB. */
    private static final String DRIVERS_CHOICE = "mariadb-variable";

    private VitessCompatibility() {}

    /** A plan may still be asked for, to see why.  */
    public static void enforce(Statement statement, @Nullable String text, PlanContext context, VitessVersion vitess) {
        if (statement instanceof Vexplain vexplain && vexplain.kind() == Vexplain.Kind.PLAN) {
            return;
        }
        for (VitessFinding finding : VitessAnalysis.of(statement, text, context, vitess)) {
            if (finding.refused() && !finding.rule().equals(DRIVERS_CHOICE)) {
                throw new SqlError(
                        ErrorCode.NOT_SUPPORTED, "Vitess %d would refuse this. %s".formatted(vitess.number(), finding));
            }
        }
    }

    public static Plan explain(Vexplain vexplain, String text, PlanContext context, VitessVersion vitess) {
        Plan subject = ((Plan.Report) Planner.plan(vexplain, text, context)).subject();

        PlanDescription root =
                VitessAnalysis.mark(subject.describe(), VitessAnalysis.of(vexplain.statement(), text, context, vitess));
        return new Plan.Report("JSON", root.toJson(), subject);
    }
}
