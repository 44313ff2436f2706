package org.shardscope.engine.plan.read.attempt;

import java.util.List;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Printer;

/** An operator, and the expression whose value each of its columns holds. */
public record RowLayout(PlanOperator operator, List<Expression> columns) {
    /** Stands for a column that nothing above may use. */
    public static final Expression UNUSABLE = new Expression.Default();

    /** The last such column, since an aggregate's result follows its partial results. -1 if there is none. */
    public int find(Expression expression) {
        return columns.lastIndexOf(expression);
    }

    public int indexOf(Expression expression) {
        int index = find(expression);
        if (index < 0) {
            throw new IllegalStateException("no column holds " + Printer.display(expression));
        }
        return index;
    }

    public RowLayout under(PlanOperator sameColumns) {
        return new RowLayout(sameColumns, columns);
    }

    /** The columns that operators above may use. */
    public List<Expression> usable() {
        return columns.stream().filter(column -> !column.equals(UNUSABLE)).toList();
    }
}
