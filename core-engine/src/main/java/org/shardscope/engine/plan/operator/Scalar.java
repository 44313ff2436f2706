package org.shardscope.engine.plan.operator;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.value.ValueType;

/** An expression that the engine works out itself. Its value is text, as a server would send it for {@link #type}. */
public sealed interface Scalar {
    default ValueType type() {
        return ValueType.BIGINT;
    }

    record Cell(int column, ValueType type) implements Scalar {}

    /** {@code text} is in the character set of the type, one char a byte; null is NULL. */
    record Constant(@Nullable String text, ValueType type) implements Scalar {}

    record Random(ValueType type) implements Scalar {}

    /** The value of a subquery that ran earlier. */
    record Pulled(String name, ValueType type) implements Scalar {}

    /** {@code sql} names the expression in an overflow error. */
    record Arithmetic(Operator operator, Scalar left, Scalar right, ValueType type, String sql) implements Scalar {}

    /** Both sides are compared in the ordering of {@code as}. */
    record Comparison(Operator operator, Scalar left, Scalar right, ValueType as) implements Scalar {}

    /** AND if {@code all}, or else OR. */
    record Logic(boolean all, List<Scalar> terms) implements Scalar {}

    record Negation(Scalar operand) implements Scalar {}

    record IsNull(Scalar operand) implements Scalar {}

    record Pattern(Scalar operand, Constant pattern) implements Scalar {}

    /** The result that belongs to the first condition that holds, or else the last result. */
    record Choice(List<Scalar> conditions, List<Scalar> results, ValueType type) implements Scalar {}
}
