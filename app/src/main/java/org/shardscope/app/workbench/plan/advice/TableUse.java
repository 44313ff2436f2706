package org.shardscope.app.workbench.plan.advice;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.shardscope.engine.catalog.ColumnVindex;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.InList;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Or;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query.Select;

/**
 * One mention of a table in a bound query.
 *
 * @param conditions those of its SELECT that every row of this table in the result must meet
 */
record TableUse(String alias, Table table, Select select, List<Expression> conditions) {
    /** A condition that a column has one of a few constant values. */
    record Filter(String column, List<Literal> values) {}

    boolean sharded() {
        return table.kind() == Table.Kind.ORDINARY;
    }

    Column column(String name) {
        return Column.of(alias, table.column(name).name());
    }

    String show(String column) {
        return Printer.display(column(column));
    }

    /** Such as "customer_id (hash)". */
    String shardingKey() {
        ColumnVindex primary = table.primaryVindex();
        return String.join(", ", primary.columns()) + " (" + primary.vindex().type() + ")";
    }

    boolean isShardedBy(String column) {
        return sharded()
                && table.primaryVindex().columns().size() == 1
                && table.primaryVindex().indexOf(column) == 0;
    }

    boolean isUnique(String column) {
        return table.schema() != null
                && table.schema().keys().stream()
                        .anyMatch(key -> key.unique()
                                && key.columns().size() == 1
                                && key.columns().getFirst().equalsIgnoreCase(column));
    }

    boolean owns(Expression expression) {
        return expression instanceof Column column && alias.equals(column.table());
    }

    boolean is(Expression expression, String name) {
        return owns(expression) && ((Column) expression).name().equalsIgnoreCase(name);
    }

    List<Expression> conditionsOn(String column) {
        return conditions.stream()
                .filter(condition -> Expressions.contains(condition, part -> is(part, column)))
                .toList();
    }

    List<Filter> filters() {
        return conditions.stream()
                .flatMap(condition -> filter(condition).stream())
                .toList();
    }

    /** The columns that must equal a constant, or a column of another table. */
    List<String> equatedColumns() {
        Stream<String> joined = conditions.stream()
                .filter(condition -> condition instanceof Binary(Operator operator, Column left, Column right)
                        && operator == Operator.EQUAL
                        && owns(left) != owns(right))
                .flatMap(condition -> condition.children().stream())
                .filter(this::owns)
                .map(column -> ((Column) column).name());
        return Stream.concat(filters().stream().map(Filter::column), joined)
                .distinct()
                .toList();
    }

    Optional<Filter> filter(Expression condition) {
        return switch (condition) {
            case Binary(Operator operator, Expression left, Expression right)
            when operator == Operator.EQUAL -> filter(left, List.of(right)).or(() -> filter(right, List.of(left)));
            case InList in when !in.negated() -> filter(in.operand(), in.values());
            case Or(List<Expression> terms) -> {
                List<Filter> parts =
                        terms.stream().flatMap(term -> filter(term).stream()).toList();
                yield parts.size() == terms.size()
                                && parts.stream().map(Filter::column).distinct().count() == 1
                        ? Optional.of(new Filter(
                                parts.getFirst().column(),
                                parts.stream()
                                        .flatMap(part -> part.values().stream())
                                        .toList()))
                        : Optional.empty();
            }
            default -> Optional.empty();
        };
    }

    private Optional<Filter> filter(Expression operand, List<Expression> values) {
        return owns(operand) && values.stream().allMatch(Literal.class::isInstance)
                ? Optional.of(new Filter(
                        ((Column) operand).name(),
                        values.stream().map(Literal.class::cast).toList()))
                : Optional.empty();
    }
}
