package org.shardscope.engine.plan.context;

import java.util.List;
import java.util.Locale;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** The planners that a client can choose among. */
public enum PlannerKind {
    /** Picks the join order and the vindex by cost. */
    GEN4,
    /** As gen4, but joins in the order written. */
    LEFT2RIGHT,
    /** Takes FROM as written, follows a few rules, and refuses the rest. */
    V3,
    /** Tries gen4, then v3. */
    GEN4FALLBACK,
    /** Runs a read through gen4 and v3, and fails it if they differ. */
    GEN4COMPAREV3;

    public static PlannerKind parse(String name) {
        for (PlannerKind kind : values()) {
            if (kind.toString().equalsIgnoreCase(name)) {
                return kind;
            }
        }
        throw new SqlError(
                ErrorCode.WRONG_VALUE_FOR_VARIABLE,
                "There is no planner '%s'. The planners are %s".formatted(name, List.of(values())));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
