package org.shardscope.engine.sql;

import java.util.List;
import java.util.Map;
import org.shardscope.engine.sql.Expression.Argument;
import org.shardscope.engine.sql.Expression.Parameter;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** Puts values in the place of {@code ?} and {@code :name}. */
public final class Parameters {
    private Parameters() {}

    /** Result columns keep the names that they have in the prepared statement. */
    public static Statement bind(Statement statement, List<? extends Expression> values) {
        return Rewriter.ofExpressions(expression -> {
                    if (!(expression instanceof Parameter(int index))) {
                        return expression;
                    }
                    if (index >= values.size()) {
                        throw new SqlError(
                                ErrorCode.WRONG_ARGUMENTS, "No value was given for parameter " + (index + 1));
                    }
                    return values.get(index);
                })
                .statement(statement);
    }

    /** Arguments that {@code values} does not name stay as they are. */
    public static Statement bindArguments(Statement statement, Map<String, ? extends Expression> values) {
        return Rewriter.ofExpressions(expression -> {
                    Expression value = expression instanceof Argument(String name) ? values.get(name) : null;
                    return value != null ? value : expression;
                })
                .statement(statement);
    }
}
