package org.shardscope.engine.plan.usage;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Between;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.InList;
import org.shardscope.engine.sql.Expression.InQuery;
import org.shardscope.engine.sql.Expression.Like;
import org.shardscope.engine.sql.Expression.Tuple;
import org.shardscope.engine.sql.Node;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Query.Select;

/**
 * A bare column, and what a condition compares it with.
 *
 * @param operator as SQL spells it, with the column on its left
 * @param operands the other side, the members of a list, or the item that a subquery selects
 */
public record ColumnComparison(Column column, String operator, List<Expression> operands) {
    static final String IN = "in";

    /** Those that the node itself makes. A comparison of two columns gives one for each. */
    static Stream<ColumnComparison> madeBy(Node condition) {
        return switch (condition) {
            case Binary(Operator operator, Expression left, Expression right)
            when operator.isComparison() ->
                Stream.concat(
                        of(left, operator.sql(), List.of(right)),
                        of(right, operator.mirrored().sql(), List.of(left)));
            case Between(Expression operand, boolean negated, Expression low, Expression high)
            when !negated -> Stream.concat(of(operand, ">=", List.of(low)), of(operand, "<=", List.of(high)));
            case InList in -> of(in.operand(), not(in.negated()) + IN, in.values());
            case InQuery in -> of(in.operand(), not(in.negated()) + IN, List.of(selected(in)));
            case Like like ->
                of(like.operand(), not(like.negated()) + like.kind().name().toLowerCase(Locale.ROOT), List.of());
            default -> Stream.empty();
        };
    }

    private static String not(boolean negated) {
        return negated ? "not " : "";
    }

    private static Expression selected(InQuery in) {
        if (!(in.query() instanceof Select select)) {
            return new Expression.Subquery(in.query());
        }
        List<Expression> items = Selects.expressions(select);
        return items.size() == 1 ? items.getFirst() : new Tuple(items);
    }

    /** Rows are equal where all their members are, which holds for no other operator. */
    private static Stream<ColumnComparison> of(Expression subject, String operator, List<Expression> operands) {
        return switch (subject) {
            case Column column -> Stream.of(new ColumnComparison(column, operator, operands));
            case Tuple(List<Expression> members)
            when equates(operator) ->
                IntStream.range(0, members.size())
                        .boxed()
                        .flatMap(i -> of(
                                members.get(i),
                                operator,
                                operands.stream().map(row -> member(row, i)).toList()));
            default -> Stream.empty();
        };
    }

    private static Expression member(Expression row, int position) {
        return row instanceof Tuple(List<Expression> members) && position < members.size()
                ? members.get(position)
                : row;
    }

    /** Whether the column must equal one of the operands. */
    public boolean equates() {
        return equates(operator);
    }

    private static boolean equates(String operator) {
        return operator.equals("=") || operator.equals(IN);
    }
}
