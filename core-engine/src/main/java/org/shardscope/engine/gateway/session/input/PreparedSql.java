package org.shardscope.engine.gateway.session.input;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Limit;
import org.shardscope.engine.sql.Parameters;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.FieldType;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.SqlText;
import org.shardscope.engine.wire.Description;

/** A prepared statement. Its values are bound as constants that act as a server's parameters would. */
public final class PreparedSql {
    private static final BigDecimal MAX_ROWS = new BigDecimal("18446744073709551615");
    private static final Pattern LEADING_INTEGER = Pattern.compile("\\s*([-+]?\\d{1,80})");
    private static final Pattern INTEGER = Pattern.compile("-?\\d{1,18}");
    private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d{1,35}(\\.\\d{0,30})?|\\.\\d{1,30})");

    /** Servers read a row count in their own way for each. */
    public enum Caller {
        BINARY_PROTOCOL,
        EXECUTE
    }

    private final Statement statement;
    private final boolean mariaDb;
    private final List<ColumnDefinition> columns;
    private final int parameterCount;
    private final Set<Integer> rowCounts = new HashSet<>();

    /** For each parameter that is computed with, the type that MySQL gives it from its context. */
    private final Map<Integer, FieldType> derived = new HashMap<>();

    /** {@code description} is of the statement as printed, and has empty lists if no server could be asked. */
    public PreparedSql(Statement statement, Description description, Dialect dialect) {
        this.statement = statement;
        mariaDb = dialect.isMariaDb();
        columns = description.columns();
        List<Expression.Parameter> parameters = Rewriter.find(statement, Expression.Parameter.class);
        parameterCount = parameters.size();
        new Rewriter() {
            @Override
            public @Nullable Limit limit(@Nullable Limit limit) {
                if (limit != null) {
                    rowCounts.addAll(indexes(Arrays.asList(limit.offset(), limit.count())));
                }
                return limit;
            }
        }.statement(statement);
        if (!mariaDb && description.parameters().size() == parameterCount) {
            Set<Integer> operands = new HashSet<>();
            Rewriter.find(statement, Expression.class).stream()
                    .filter(PreparedSql::computes)
                    .forEach(expression -> operands.addAll(indexes(expression.children())));
            for (int i = 0; i < parameterCount; i++) {
                derived.put(
                        parameters.get(i).index(),
                        description.parameters().get(i).type().type());
            }
            derived.keySet().retainAll(operands);
        }
    }

    /** A value that is only compared or stored acts alike as a plain constant, by which the planner can route. */
    private static boolean computes(Expression expression) {
        return (expression instanceof Expression.Binary binary
                        && !binary.operator().isComparison())
                || expression instanceof Expression.Unary
                || expression instanceof Expression.Call
                || expression instanceof Expression.Case;
    }

    private static List<Integer> indexes(List<? extends @Nullable Expression> expressions) {
        List<Integer> indexes = new ArrayList<>();
        for (Expression expression : expressions) {
            if (expression instanceof Expression.Parameter(int index)) {
                indexes.add(index);
            }
        }
        return indexes;
    }

    public int parameterCount() {
        return parameterCount;
    }

    /** Empty if no one server can tell, which clients allow. */
    public List<ColumnDefinition> columns() {
        return columns;
    }

    public Statement bind(List<? extends Expression> values, Caller caller) {
        if (values.size() != parameterCount) {
            throw wrongArguments(caller);
        }
        List<Expression> bound = new ArrayList<>(values);
        derived.forEach((index, type) -> bound.set(
                index, values.get(index) instanceof Literal value ? converted(value, type) : values.get(index)));
        for (int index : rowCounts) {
            if (!(values.get(index) instanceof Literal value)) {
                throw wrongArguments(caller);
            }
            bound.set(index, rowCount(value, caller));
        }
        return parameterCount == 0 ? statement : Parameters.bind(statement, bound);
    }

    public static SqlError wrongArguments(Caller caller) {
        return new SqlError(
                ErrorCode.WRONG_ARGUMENTS,
                "Incorrect arguments to " + (caller == Caller.EXECUTE ? "EXECUTE" : "mysqld_stmt_execute"));
    }

    /** A double stays one, and a fraction makes an integer parameter a decimal. */
    private static Expression converted(Literal value, FieldType type) {
        String text = text(value).strip();
        boolean isNumber =
                value.kind() != Literal.Kind.FLOAT && NUMBER.matcher(text).matches();
        if (type == FieldType.DOUBLE) {
            return value.isNumber() ? Literal.of(Double.parseDouble(text)) : value;
        }
        if (type == FieldType.LONGLONG && value.kind() != Literal.Kind.DECIMAL) {
            if (!isNumber || value.kind() == Literal.Kind.INTEGER) {
                return value;
            }
            if (INTEGER.matcher(text).matches()) {
                return Literal.of(Long.parseLong(text));
            }
        }
        return (type == FieldType.LONGLONG || type == FieldType.DECIMAL) && value.kind() != Literal.Kind.FLOAT
                ? Expression.KeywordCall.cast(isNumber ? Literal.of(new BigDecimal(text)) : value, "decimal(65, 30)")
                : value;
    }

    private Literal rowCount(Literal value, Caller caller) {
        boolean binary = caller == Caller.BINARY_PROTOCOL;
        boolean allowed =
                switch (value.kind()) {
                    case NULL, INTEGER -> true;
                    case STRING, HEX -> mariaDb || binary;
                    default -> mariaDb;
                };
        if (!allowed) {
            throw wrongArguments(caller);
        }
        Matcher digits = LEADING_INTEGER.matcher(text(value));
        BigDecimal count = value.isNumber()
                ? new BigDecimal(value.value())
                        .setScale(
                                0,
                                value.kind() == Literal.Kind.DECIMAL
                                        ? RoundingMode.HALF_UP
                                        : binary ? RoundingMode.HALF_EVEN : RoundingMode.DOWN)
                : digits.lookingAt() ? new BigDecimal(digits.group(1)) : BigDecimal.ZERO;
        if (count.signum() < 0 && !mariaDb && value.isNumber()) {
            throw new SqlError(ErrorCode.OUT_OF_RANGE, "A negative row count is out of range");
        }
        if (count.signum() < 0 && !binary) {
            throw wrongArguments(caller);
        }
        return Literal.of(count.signum() < 0 ? MAX_ROWS : count.min(MAX_ROWS));
    }

    private static String text(Literal value) {
        return value.kind() == Literal.Kind.HEX ? SqlText.decode(value.bytes()) : value.value();
    }
}
