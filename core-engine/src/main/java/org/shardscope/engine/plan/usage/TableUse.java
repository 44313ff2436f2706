package org.shardscope.engine.plan.usage;

import java.util.List;
import java.util.stream.Stream;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Or;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query.Select;

/**
 * One mention of a table in a bound query.
 *
 * @param conditions those of its SELECT that every row of this table in the result must meet
 */
public record TableUse(String alias, Table table, Select select, List<Expression> conditions) {
    /** A condition that a column has one of a few constant values. */
    public record Filter(String column, List<Literal> values) {}

    public boolean sharded() {
        return table.kind() == Table.Kind.ORDINARY;
    }

    public Column column(String name) {
        return Column.of(alias, table.column(name).name());
    }

    public String show(String column) {
        return Printer.display(column(column));
    }

    /** Such as "customer_id (hash)". */
    public String shardingKey() {
        ColumnVindex primary = table.primaryVindex();
        return String.join(", ", primary.columns()) + " (" + primary.vindex().type() + ")";
    }

    public boolean isShardedBy(String column) {
        return sharded()
                && table.primaryVindex().columns().size() == 1
                && table.primaryVindex().indexOf(column) == 0;
    }

    public boolean isUnique(String column) {
        return table.schema() != null && table.schema().hasUniqueKeyAmong(column::equalsIgnoreCase);
    }

    public boolean owns(Expression expression) {
        return expression instanceof Column column && alias.equals(column.table());
    }

    public boolean is(Expression expression, String name) {
        return owns(expression) && ((Column) expression).name().equalsIgnoreCase(name);
    }

    public List<Expression> conditionsOn(String column) {
        return conditions.stream()
                .filter(condition -> Expressions.contains(condition, part -> is(part, column)))
                .toList();
    }

    public List<Filter> filters() {
        return conditions.stream()
                .flatMap(condition -> filters(condition).stream())
                .toList();
    }

    /** The comparisons of its columns that every row must meet. */
    public List<ColumnComparison> comparisons() {
        return conditions.stream()
                .flatMap(ColumnComparison::madeBy)
                .filter(comparison -> owns(comparison.column()))
                .toList();
    }

    /** The columns that must equal a constant, or a column of another table. */
    public List<String> equatedColumns() {
        Stream<String> joined = equalities(conditions.stream())
                .filter(equality ->
                        equality.operands().stream().allMatch(other -> other instanceof Column && !owns(other)))
                .map(equality -> equality.column().name());
        return Stream.concat(filters().stream().map(Filter::column), joined)
                .distinct()
                .toList();
    }

    /** What the condition asks of this table's columns. An OR counts where all its branches give one column values. */
    public List<Filter> filters(Expression condition) {
        if (!(condition instanceof Or(List<Expression> branches))) {
            return equalities(Stream.of(condition))
                    .filter(equality -> equality.operands().stream().allMatch(Literal.class::isInstance))
                    .map(equality -> new Filter(
                            equality.column().name(),
                            equality.operands().stream()
                                    .map(Literal.class::cast)
                                    .toList()))
                    .toList();
        }
        List<List<Filter>> parts = branches.stream().map(this::filters).toList();
        List<Filter> all = parts.stream().flatMap(List::stream).toList();
        return parts.stream().noneMatch(List::isEmpty)
                        && all.stream().map(Filter::column).distinct().count() == 1
                ? List.of(new Filter(
                        all.getFirst().column(),
                        all.stream().flatMap(part -> part.values().stream()).toList()))
                : List.of();
    }

    private Stream<ColumnComparison> equalities(Stream<Expression> terms) {
        return terms.flatMap(ColumnComparison::madeBy)
                .filter(comparison -> comparison.equates() && owns(comparison.column()));
    }
}
