package org.shardscope.engine.exec.read;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.operator.TypedSql;
import org.shardscope.engine.plan.operator.ValueList;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Argument;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.InList;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Not;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.value.ValueType;
import org.shardscope.engine.value.ValueType.Kind;
import org.shardscope.engine.wire.Row;

/** The values that a running plan has bound to its arguments so far. */
final class Arguments {
    /** One value, or else a list. A list that is missing stands for any value: it grew too long to send. */
    private record Binding(
            ValueType type, @Nullable Row value, @Nullable List<Literal> list) {}

    private final Map<String, Binding> bindings = new HashMap<>();
    private final Map<String, Long> sizes = new HashMap<>();

    /** Binds a LIMIT. */
    void setSize(String name, long rows) {
        sizes.put(name, rows);
    }

    long size(String name) {
        return Objects.requireNonNull(sizes.get(name), name);
    }

    void setValue(ValueList argument, byte @Nullable [] value) {
        bindings.put(
                argument.name(),
                new Binding(
                        argument.type(),
                        Row.of(Collections.singletonList(value)),
                        List.of(TypedSql.literal(argument.type(), value))));
    }

    void setList(ValueList argument, @Nullable List<Literal> values) {
        bindings.put(argument.name(), new Binding(argument.type(), null, values));
    }

    byte @Nullable [] value(String name) {
        return Objects.requireNonNull(binding(name).value()).bytes(0);
    }

    @Nullable
    List<Literal> literals(Argument argument) {
        return binding(argument.name()).list();
    }

    String sql(Query template) {
        Rewriter binder = new Rewriter() {
            @Override
            public Expression expression(Expression expression) {
                if (expression instanceof InList in
                        && in.values().getFirst() instanceof Argument argument
                        && binding(argument.name()).value() == null) {
                    List<Literal> values = literals(argument);
                    // Wrapped, since a bare TRUE or FALSE as an ORDER BY key may be read as a position.
                    return values == null || values.isEmpty()
                            ? new Not(values == null || in.negated() ? Literal.FALSE : Literal.TRUE)
                            : new InList(expression(in.operand()), in.negated(), members(argument, values));
                }
                if (expression instanceof Binary(Operator operator, Column column, Argument bound)
                        && binding(bound.name()).value() == null) {
                    List<Literal> values = literals(bound);
                    return values == null || values.isEmpty()
                            ? new Not(values == null ? Literal.FALSE : Literal.TRUE)
                            : new Binary(operator, column, values.getFirst());
                }
                if (expression instanceof Argument(String name)) {
                    return sizes.containsKey(name)
                            ? Literal.of(size(name))
                            : TypedSql.typed(binding(name).type(), value(name));
                }
                return super.expression(expression);
            }
        };
        return Printer.print(binder.query(template));
    }

    /** Beside a NULL, MySQL finds no time that is written as a string. */
    private List<Expression> members(Argument list, List<Literal> values) {
        ValueType type = binding(list.name()).type();
        return values.stream()
                .<Expression>map(value -> type.is(Kind.TIME) && !value.equals(Literal.NULL)
                        ? new Literal(Literal.Kind.TIME, "time " + value.sql(), value.value(), null)
                        : value)
                .toList();
    }

    private Binding binding(String name) {
        return Objects.requireNonNull(bindings.get(name), name);
    }
}
