package org.shardscope.engine.plan.write;

import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.sql.CellForm;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.SelectItem;
import org.shardscope.engine.value.SqlError;

/**
 * Inside one server a value goes to its column with more than its text shows. These rewrites make the text enough, for
 * values that travel between shards.
 */
public final class ExactValues {
    private static final Literal WIDEST_ZERO = Literal.of(BigDecimal.ZERO.setScale(30));

    private ExactValues() {}

    /** Reads a column with all its digits: a server prints a FLOAT with only six, and a YEAR(2) with two. */
    public static Expression ofColumn(Expression.Column reference, Column column) {
        if (hasEmptyMember(column)) {
            // No member ends in a space, so this tells the invalid value from the member ''.
            return Expression.Call.of(
                    "concat",
                    reference,
                    Expression.Call.of(
                            "if",
                            Expressions.equal(reference, Literal.of(0)),
                            Literal.string(" "),
                            Literal.string("")));
        }
        if (column.columnType().equals("year(2)")) {
            return Expression.Call.of("year", reference);
        }
        return column.dataType().equals("float") ? CellForm.widened(reference) : reference;
    }

    /** Whether a cell that {@link #ofColumn} gave is what an ENUM holds for a value that is none of its members. */
    public static boolean isInvalidMember(byte @Nullable [] utf8, Column column) {
        return utf8 != null && (utf8.length == 0 ? !hasEmptyMember(column) : utf8.length == 1 && utf8[0] == ' ');
    }

    private static boolean hasEmptyMember(Column column) {
        return column.dataType().equals("enum") && column.labels().contains("");
    }

    /** The value as it must be read to be stored in {@code destination}, which is null if that is not known. */
    static Expression of(Expression value, FromClause from, @Nullable Column destination) {
        boolean asNumber = destination != null && isNumeric(destination);
        if (value instanceof Expression.Column reference && from.definition(reference) instanceof Column column) {
            if (column.dataType().equals("year")
                    && (destination == null || !destination.dataType().equals("year"))) {
                return reference;
            }
            if (hasEmptyMember(column) && !asNumber) {
                return destination != null && destination.columnType().equals(column.columnType())
                        ? plus(reference, Literal.of(0))
                        : reference;
            }
            return asNumber && column.isEnumerated() ? plus(reference, Literal.of(0)) : ofColumn(reference, column);
        }
        if (value instanceof Expression.Subquery(Query.Select select)
                && !select.distinct()
                && select.items().size() == 1
                && select.items().getFirst() instanceof SelectItem.Item item) {
            Expression exact = of(item.expression(), from.inner(select), destination);
            return new Expression.Subquery(select.withItems(List.of(SelectItem.of(exact, item.alias()))));
        }
        if (isFloat(value, from, destination)) {
            return CellForm.widened(value);
        }
        // 1 / 3 prints as 0.3333, and a column with room for more decimals gets more of them.
        if (destination != null && TypeFamily.of(destination) == TypeFamily.TEXT && divides(value)) {
            throw SqlError.unsupported(
                    "storing a quotient as text in %s across shards. ROUND or CAST it".formatted(destination.name()));
        }
        return asNumber && Expressions.contains(value, ExactValues::divides) ? plus(value, WIDEST_ZERO) : value;
    }

    /** Whether the value may be a FLOAT, and making it a DOUBLE can do no harm. */
    private static boolean isFloat(Expression value, FromClause from, @Nullable Column destination) {
        Predicate<Expression> floatColumn = part -> part instanceof Expression.Column reference
                && from.definition(reference) instanceof Column column
                && column.dataType().equals("float");
        if (value instanceof Expression.Aggregate extreme
                && Set.of("min", "max").contains(extreme.name())) {
            return floatColumn.test(extreme.arguments().getFirst());
        }
        return destination != null
                && TypeFamily.of(destination) == TypeFamily.FLOATING
                && Expressions.contains(value, floatColumn);
    }

    private static boolean isNumeric(Column column) {
        TypeFamily family = TypeFamily.of(column);
        return family == TypeFamily.INTEGER || family == TypeFamily.DECIMAL || family == TypeFamily.FLOATING;
    }

    private static boolean divides(Expression expression) {
        return (expression instanceof Expression.Binary binary && binary.operator() == Operator.DIVIDE)
                || (expression instanceof Expression.Aggregate aggregate
                        && aggregate.name().equals("avg"));
    }

    private static Expression plus(Expression left, Expression right) {
        return new Expression.Binary(Operator.ADD, left, right);
    }
}
