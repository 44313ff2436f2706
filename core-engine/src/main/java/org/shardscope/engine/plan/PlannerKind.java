package org.shardscope.engine.plan;

import java.util.List;
import java.util.Locale;
import org.shardscope.engine.value.SqlError;

/** The planners that a client can choose among. */
public enum PlannerKind {
    /** Picks the join order by cost. */
    GEN4,
    /** Joins in the order written. */
    LEFT2RIGHT;

    public static PlannerKind parse(String name) {
        for (PlannerKind kind : values()) {
            if (kind.toString().equalsIgnoreCase(name)) {
                return kind;
            }
        }
        throw new SqlError(
                1231, "42000", "There is no planner '%s'. The planners are %s".formatted(name, List.of(values())));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
