package org.shardscope.engine.plan.read;

import java.util.List;
import org.shardscope.engine.plan.bind.BoundQuery;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.plan.context.Describer;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.SelectItem;
import org.shardscope.engine.sql.SelectItem.Item;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.Derived;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** Has a server check the form of a query across keyspaces, with a row of NULLs in the place of each table. */
final class StandInCheck extends Rewriter {
    /** Errors of names, grouping and column counts. Others may come from the stand-ins' lack of types and keys. */
    private static final ErrorCode[] ERRORS_OF_FORM = {
        ErrorCode.AMBIGUOUS_NAME,
        ErrorCode.UNKNOWN_COLUMN,
        ErrorCode.CANNOT_GROUP_ON,
        ErrorCode.DUPLICATE_COLUMN,
        ErrorCode.MISPLACED_AGGREGATE,
        ErrorCode.WRONG_COLUMN_COUNT,
        ErrorCode.WRONG_OPERAND_COLUMNS,
        ErrorCode.ILLEGAL_REFERENCE
    };

    private final BoundQuery bound;

    private StandInCheck(BoundQuery bound) {
        this.bound = bound;
    }

    static void run(BoundQuery bound, PlanContext context, Describer describer) {
        try {
            describer.describe(
                    context.catalog().keyspaces().getFirst().name(),
                    Printer.print(new StandInCheck(bound).query(bound.query())));
        } catch (SqlError error) {
            if (error.is(ERRORS_OF_FORM)) {
                throw error;
            }
        }
    }

    @Override
    public TableExpression table(TableExpression table) {
        if (table instanceof TableExpression.Table named
                && bound.sources().get(named.visibleName()) instanceof Source.Stored stored
                && stored.table().columnsComplete()) {
            List<Item> nulls = stored.table().columns().stream()
                    .map(column -> SelectItem.of(Literal.NULL, column.name()))
                    .toList();
            return new Derived(Select.of(nulls, List.of()), named.visibleName(), List.of(), false);
        }
        return super.table(table);
    }
}
