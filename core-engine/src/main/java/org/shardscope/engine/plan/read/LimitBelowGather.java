package org.shardscope.engine.plan.read;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.plan.read.GatherPlanner.Need;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.plan.read.rule.FetchInBatches;
import org.shardscope.engine.plan.read.rule.FetchInBatches.Lead;
import org.shardscope.engine.plan.route.JoinGraph;
import org.shardscope.engine.plan.route.JoinPart.Pushed;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Query.With;
import org.shardscope.engine.sql.Rewriter;

/**
 * Keeps the rows that a LIMIT would drop out of a Gather. A SELECT of one table that the shards filter gives just its
 * first rows. In the statement's own SELECT, a table that leads the order comes in batches, as {@link FetchInBatches}
 * has it. Either then narrows the tables that are joined to it.
 */
final class LimitBelowGather {
    /** A second Gather costs more than a few rows too many. */
    private static final double ROWS_PER_RESULT = 1.5;

    private record Cut(FetchInBatches limit, Lead lead, boolean once) {}

    private final Planning planning;
    private final Map<String, Cut> cuts = new HashMap<>();
    private @Nullable FetchInBatches batches;

    LimitBelowGather(Planning planning, Query statement, List<Need> needs) {
        this.planning = planning;
        // A recursive CTE reads its tables again at each step.
        if (!Rewriter.find(statement, With.class).isEmpty()) {
            return;
        }
        for (Select select : Rewriter.find(statement, Select.class)) {
            if (FetchInBatches.of(planning, select) instanceof FetchInBatches limit) {
                cut(select, limit, needs, select.equals(statement));
            }
        }
    }

    private void cut(Select select, FetchInBatches limit, List<Need> needs, boolean repeatable) {
        JoinGraph graph = JoinGraph.of(select);
        List<String> inner = graph.tables().stream().map(JoinGraph::aliasOf).toList();
        // Where any table could lead, a row of the largest has the fewest partners.
        List<Need> candidates = needs.stream()
                .filter(need -> inner.contains(need.alias()))
                .sorted(Comparator.comparingDouble(
                        need -> -planning.estimates().rows(need.filtered(planning, List.of()))))
                .toList();
        for (Need need : candidates) {
            if (limit.leadOf(need.filtered(planning, List.of())) instanceof Lead lead) {
                boolean once = graph.aliases().size() == 1
                        && !lead.wholeTies()
                        && Selects.onlyFiltersAndProjects(select.withLimit(null))
                        && need.filters().containsAll(graph.conditions());
                if (once || repeatable) {
                    cuts.put(need.alias(), new Cut(limit, lead, once));
                    batches = once ? batches : limit;
                }
                return;
            }
        }
    }

    boolean cutsShort(Need need) {
        return cuts.containsKey(need.alias());
    }

    /** For a table that is {@link #cutsShort cut short}. */
    PlanOperator read(Need need, Pushed rows, List<Expression> columns) {
        Cut cut = Objects.requireNonNull(cuts.get(need.alias()));
        List<Column> keys = cut.lead().expressions().stream()
                .flatMap(key -> Expressions.find(key, Column.class).stream())
                .toList();
        double rowsPerResult = cut.limit().isGrouped()
                ? Math.max(ROWS_PER_RESULT, planning.estimates().matchesPerKey(rows, keys, List.of()))
                : ROWS_PER_RESULT;
        return cut.once()
                ? cut.limit().readOnce(rows, cut.lead(), columns)
                : cut.limit()
                        .read(rows, new FetchInBatches.Driver(cut.lead(), rowsPerResult, false), columns)
                        .operator();
    }

    PlanOperator around(PlanOperator.Gather gather) {
        return batches == null ? gather : batches.repeating(gather, () -> gather);
    }
}
