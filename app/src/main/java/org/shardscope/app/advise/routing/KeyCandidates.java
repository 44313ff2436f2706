package org.shardscope.app.advise.routing;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.usage.ColumnComparison;
import org.shardscope.engine.plan.usage.StatementUsage;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/**
 * The tables that a statement uses, seen through views, and the columns that could route it.
 *
 * @param filters those that it compares with values by {@code =} or {@code IN}
 */
public record KeyCandidates(Set<String> tables, Set<ColumnName> filters, Set<Join> joins) {
    /** Two columns that the statement takes to be equal. */
    public record Join(ColumnName left, ColumnName right) {}

    /** Throws a {@link SqlError} if the statement names a table or column that the schema lacks. */
    static KeyCandidates of(Statement statement, PlanContext context) {
        KeyCandidates usage = new KeyCandidates(new TreeSet<>(), new LinkedHashSet<>(), new LinkedHashSet<>());
        if (statement instanceof Statement.Insert insert) {
            usage.add(Selects.of(insert.columns().stream().map(Column::of).toList(), List.of(insert.table())), context);
        }
        usage.add(statement, context);
        return usage;
    }

    private void add(Statement statement, PlanContext context) {
        StatementUsage usage = StatementUsage.of(statement, context);
        usage.uses().forEach(use -> tables.add(known(use.table())));
        SqlError problem = usage.bound().problem();
        if (problem != null && !tables.isEmpty()) {
            throw problem;
        }
        for (ColumnComparison comparison : usage.comparisons()) {
            if (comparison.equates() && name(comparison.column(), usage) instanceof ColumnName column) {
                ColumnName other = name(comparison.operands().getFirst(), usage);
                if (other == null) {
                    filters.add(column);
                } else if (!joins.contains(new Join(other, column))) {
                    joins.add(new Join(column, other));
                }
            }
        }
    }

    private static @Nullable ColumnName name(Expression expression, StatementUsage usage) {
        return usage.storedColumn(expression)
                .map(column -> new ColumnName(column.table().name(), column.name()))
                .orElse(null);
    }

    private static String known(Table table) {
        if (table.schema() == null) {
            throw new SqlError(ErrorCode.NO_SUCH_TABLE, "The schema has no table '" + table.name() + "'");
        }
        return table.name();
    }
}
