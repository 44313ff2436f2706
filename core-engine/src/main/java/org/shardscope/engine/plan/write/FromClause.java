package org.shardscope.engine.plan.write;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** The tables of a FROM clause, as far as a write needs them to tell whose a column is. */
final class FromClause {
    /** One entry. The table is null if it is a view, a CTE, a derived table or a JSON_TABLE. */
    record Source(
            String name,
            TableExpression expression,
            @Nullable Table table) {
        boolean surelyHas(String column) {
            return table != null && table.findColumn(column) != null;
        }

        boolean mayHave(String column) {
            return table == null || !table.columnsComplete() || surelyHas(column);
        }
    }

    private final List<Source> sources = new ArrayList<>();
    private final TableNames names;
    private boolean mergesColumns;

    FromClause(List<TableExpression> from, TableNames names) {
        this.names = names;
        from.forEach(this::add);
    }

    private void add(TableExpression expression) {
        switch (expression) {
            case TableExpression.Table table ->
                sources.add(new Source(table.visibleName(), table, names.find(table.name())));
            case TableExpression.Derived derived -> sources.add(new Source(derived.alias(), derived, null));
            case TableExpression.JsonTable json -> sources.add(new Source(json.alias(), json, null));
            case TableExpression.TableList list -> list.tables().forEach(this::add);
            case TableExpression.Join join -> {
                mergesColumns |= join.natural() || !join.using().isEmpty();
                add(join.left());
                add(join.right());
            }
        }
    }

    List<Source> sources() {
        return sources;
    }

    /** Whether USING or NATURAL makes one column of two. */
    boolean mergesColumns() {
        return mergesColumns;
    }

    @Nullable
    Source named(String name) {
        return sources.stream()
                .filter(source -> source.name().equals(name))
                .findFirst()
                .orElse(null);
    }

    /** The sources that a column reference may mean. */
    List<Source> owners(Expression.Column column) {
        List<Source> visible = sources.stream()
                .filter(source -> column.table() == null || source.name().equals(column.table()))
                .toList();
        List<Source> sure = visible.stream()
                .filter(source -> source.surelyHas(column.name()))
                .toList();
        return sure.isEmpty()
                ? visible.stream()
                        .filter(source -> source.mayHave(column.name()))
                        .toList()
                : sure;
    }

    /** The source whose column an assignment sets. */
    Source assigned(Expression.Column column) {
        List<Source> owners = owners(column);
        if (owners.size() > 1) {
            owners = owners.stream()
                    .filter(source -> source.expression() instanceof TableExpression.Table)
                    .toList();
        }
        if (owners.isEmpty()) {
            String name = (column.table() == null ? "" : column.table() + ".") + column.name();
            throw new SqlError(ErrorCode.UNKNOWN_COLUMN, "Unknown column '%s' in 'field list'".formatted(name));
        }
        if (owners.size() > 1 && !mergesColumns && owners.getFirst().surelyHas(column.name())) {
            throw new SqlError(
                    ErrorCode.AMBIGUOUS_NAME, "Column '%s' in field list is ambiguous".formatted(column.name()));
        }
        return owners.getFirst();
    }

    /** The base table's column that a reference surely means, if it is a known one. */
    @Nullable
    Column definition(Expression.Column reference) {
        List<Source> owners = owners(reference);
        return owners.size() == 1 && owners.getFirst().table() instanceof Table table
                ? table.findColumn(reference.name())
                : null;
    }

    /** The FROM clause of a subquery. */
    FromClause inner(Query.Select subquery) {
        return new FromClause(subquery.from(), names);
    }
}
