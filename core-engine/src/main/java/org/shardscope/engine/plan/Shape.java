package org.shardscope.engine.plan;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Assignment;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.And;
import org.shardscope.engine.sql.Expression.Argument;
import org.shardscope.engine.sql.Expression.Between;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.InList;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.SelectItem.Item;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableExpression;

/**
 * A statement on one table, apart from the values that its WHERE compares with columns and its SET assigns.
 * Applications repeat a few such shapes with ever new values.
 *
 * @param key equal for statements that differ only in those values
 */
public record Shape(Key key, List<Literal> values) {
    /** Keeps its hash, which takes a walk over the whole tree. */
    public static final class Key {
        private final List<@Nullable Object> parts;
        private final int hash;

        private Key(List<@Nullable Object> parts) {
            this.parts = parts;
            this.hash = parts.hashCode();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return this == other || (other instanceof Key key && parts.equals(key.parts));
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    private static final Argument NUMBER = new Argument("number");
    private static final Argument TEXT = new Argument("text");

    /** Null for a statement of another kind, or with no such values. */
    public static @Nullable Shape of(Statement statement) {
        List<Literal> values = new ArrayList<>(2);
        Statement blank = replace(statement, value -> {
            values.add(value);
            return value.kind() == Literal.Kind.INTEGER ? NUMBER : TEXT;
        });
        if (values.isEmpty()) {
            return null;
        }
        // Items that mean the same are equal, but their text names the result's columns.
        List<@Nullable Object> key = new ArrayList<>();
        key.add(blank);
        if (statement instanceof Select select) {
            select.items().forEach(item -> key.add(item instanceof Item named ? named.sourceText() : null));
        }
        return new Shape(new Key(key), values);
    }

    /** The statement of the same shape that has these values. */
    public static Statement withValues(Statement statement, List<Literal> values) {
        Iterator<Literal> next = values.iterator();
        return replace(statement, _ -> next.next());
    }

    /** The statement with each value replaced, in order. */
    private static Statement replace(Statement statement, Function<Literal, Expression> change) {
        return switch (statement) {
            case Select select when isOneTable(select.from()) -> select.withWhere(inCondition(select.where(), change));
            case Statement.Update update
            when isOneTable(update.tables()) ->
                new Statement.Update(
                        update.with(),
                        update.modifiers(),
                        update.tables(),
                        update.assignments().stream()
                                .map(set -> new Assignment(set.column(), value(set.value(), change)))
                                .toList(),
                        inCondition(update.where(), change),
                        update.orderBy(),
                        update.limit());
            case Statement.Delete delete
            when isOneTable(delete.from()) ->
                new Statement.Delete(
                        delete.with(),
                        delete.modifiers(),
                        delete.targets(),
                        delete.from(),
                        inCondition(delete.where(), change),
                        delete.orderBy(),
                        delete.limit(),
                        delete.returning());
            default -> statement;
        };
    }

    private static boolean isOneTable(List<TableExpression> from) {
        return from.size() == 1 && from.getFirst() instanceof TableExpression.Table;
    }

    private static @Nullable Expression inCondition(@Nullable Expression where, Function<Literal, Expression> change) {
        return where == null ? null : inTerm(where, change);
    }

    private static Expression inTerm(Expression term, Function<Literal, Expression> change) {
        return switch (term) {
            case And and -> and.mapChildren(part -> inTerm(part, change));
            case Binary(Operator operator, Column column, Literal value)
            when operator.isComparison() -> new Binary(operator, column, value(value, change));
            case Between(Column column, boolean negated, Expression low, Expression high) ->
                new Between(column, negated, value(low, change), value(high, change));
            case InList(Column column, boolean negated, List<Expression> list) ->
                new InList(
                        column,
                        negated,
                        list.stream().map(value -> value(value, change)).toList());
            default -> term;
        };
    }

    private static Expression value(Expression value, Function<Literal, Expression> change) {
        return value instanceof Literal literal
                        && (literal.kind() == Literal.Kind.INTEGER
                                || (literal.kind() == Literal.Kind.STRING && literal.introducer() == null))
                ? change.apply(literal)
                : value;
    }
}
