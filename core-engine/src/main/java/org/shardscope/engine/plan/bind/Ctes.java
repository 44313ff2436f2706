package org.shardscope.engine.plan.bind;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Query.Cte;
import org.shardscope.engine.sql.TableName;

/** The CTEs in sight, innermost first. Each entry's own query sees only the entries after it. */
record Ctes(
        Cte cte,
        Form form,
        @Nullable NameScope scope,
        @Nullable Ctes earlier) {
    sealed interface Form {}

    /** Each reference gets its own copy of the query. */
    record Inlined() implements Form {}

    /** References stay, since the CTE names itself. */
    record Recursive(List<String> columns) implements Form {}

    static @Nullable Ctes find(@Nullable Ctes ctes, TableName name) {
        Ctes entry = name.schema() == null ? ctes : null;
        while (entry != null && !entry.cte.name().equalsIgnoreCase(name.name())) {
            entry = entry.earlier;
        }
        return entry;
    }
}
