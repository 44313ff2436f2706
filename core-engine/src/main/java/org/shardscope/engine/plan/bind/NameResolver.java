package org.shardscope.engine.plan.bind;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.bind.NameScope.Lookup;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Call;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Windowed;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.SelectItem.Item;
import org.shardscope.engine.sql.Window;
import org.shardscope.engine.value.ErrorCode;

/** Resolves the column names in the expressions of one clause, by the servers' rules for that clause. */
final class NameResolver extends Rewriter {
    private final NameScope scope;
    private final BindingState findings;
    private final BiFunction<Query, NameScope, Query> subqueries;
    private List<Item> boundItems;

    NameResolver(NameScope scope, BindingState findings, BiFunction<Query, NameScope, Query> subqueries) {
        this.scope = scope;
        this.findings = findings;
        this.subqueries = subqueries;
        this.boundItems = scope.items();
    }

    /** Tells the select list as it will be printed, whose names may differ from those that the client used. */
    NameResolver renaming(List<Item> items) {
        boundItems = items;
        return this;
    }

    @Nullable
    Expression optional(@Nullable Expression expression) {
        return expression == null ? null : expression(expression);
    }

    Window.Named window(Window.Named named) {
        Windowed bound = (Windowed) expression(new Windowed(Call.of("rank"), named.window()));
        return new Window.Named(named.name(), bound.window());
    }

    /** ORDER BY prefers a select item to a table's column. */
    Expression orderKey(Expression key) {
        int item = key instanceof Column name ? scope.itemNamed(name) : -1;
        return item >= 0 ? Literal.of(item + 1L) : expression(key);
    }

    /** GROUP BY prefers a table's column to a select item. */
    Expression groupKey(Expression key) {
        return key instanceof Column name && scope.from().known(name).size() != 1 ? orderKey(key) : expression(key);
    }

    @Override
    public Expression expression(Expression expression) {
        return switch (expression) {
            case Column name -> resolve(name);
            case Aggregate aggregate -> aggregate(aggregate);
            default -> super.expression(expression);
        };
    }

    @Override
    public Query query(Query subquery) {
        return subqueries.apply(subquery, scope);
    }

    /** Resolves the expressions of a query that has no tables of its own. */
    Query inPlace(Query query) {
        return super.query(query);
    }

    private Expression aggregate(Aggregate aggregate) {
        NameResolver inside = scope.lookup() == Lookup.GROUP_BY_THEN_ITEMS
                ? new NameResolver(scope.looking(Lookup.TABLES_THEN_ITEMS), findings, subqueries).renaming(boundItems)
                : this;
        Expression bound = aggregate.mapChildren(inside::expression);
        Set<String> aliases = References.freeAliases(bound);
        if (!aliases.isEmpty() && aliases.stream().noneMatch(scope::defines)) {
            findings.reachesOutward();
        }
        return bound;
    }

    private Expression resolve(Column name) {
        boolean own = true;
        for (NameScope level = scope; level != null; level = level.outer(), own = false) {
            List<Column> columns = level.from().known(name);
            int item = own && level.lookup() == Lookup.TABLES ? -1 : level.itemNamed(name);
            if (level.lookup() == Lookup.GROUP_BY_THEN_ITEMS && name.table() == null) {
                Column grouped = groupedColumn(level, name);
                columns = grouped != null ? List.of(grouped) : item >= 0 ? List.of() : columns;
            }
            if (own && item < 0 && isHiddenFromHaving(columns) && outerKnows(name)) {
                continue;
            }
            if (columns.isEmpty() && item >= 0) {
                return own ? ownItem(item) : outerItem(level.items().get(item), name);
            }
            if (columns.isEmpty()) {
                columns = level.from().possible(name);
                if (columns.size() > 1) {
                    findings.problem(
                            ErrorCode.GENERAL,
                            "With no schema, the table of column '" + name.name() + "' is unknown. Qualify it");
                }
            }
            if (columns.size() == 1) {
                return columns.getFirst();
            }
            if (!columns.isEmpty()) {
                findings.problem(ErrorCode.AMBIGUOUS_NAME, "Column '" + Printer.display(name) + "' is ambiguous");
                return Column.of(name.name());
            }
        }
        findings.problem(ErrorCode.UNKNOWN_COLUMN, "Unknown column '" + Printer.display(name) + "'");
        return Column.of(name.name());
    }

    /** Outside aggregates, HAVING sees only those of its tables' columns that are selected or grouped. */
    private boolean isHiddenFromHaving(List<Column> columns) {
        return scope.lookup() == Lookup.GROUP_BY_THEN_ITEMS
                && Stream.concat(
                                scope.groupBy().stream(), scope.items().stream().map(Item::expression))
                        .noneMatch(columns::contains);
    }

    private boolean outerKnows(Column name) {
        return Stream.iterate(scope.outer(), Objects::nonNull, NameScope::outer)
                .anyMatch(level -> !level.from().known(name).isEmpty() || level.itemNamed(name) >= 0);
    }

    private static @Nullable Column groupedColumn(NameScope level, Column name) {
        for (Expression key : level.groupBy()) {
            int position = Selects.position(key);
            Expression grouped = position >= 0 && position < level.items().size()
                    ? level.items().get(position).expression()
                    : key;
            if (grouped instanceof Column column && column.name().equalsIgnoreCase(name.name())) {
                return column;
            }
        }
        return null;
    }

    private Expression ownItem(int index) {
        Item item = boundItems.get(index);
        boolean keepsName = item.columnName().equals(scope.items().get(index).columnName());
        boolean byName = item.alias() != null && (keepsName || scope.lookup() == Lookup.GROUP_BY_THEN_ITEMS);
        return byName ? Column.of(item.columnName()) : item.expression();
    }

    private Expression outerItem(Item item, Column name) {
        if (item.expression() instanceof Column column) {
            return column;
        }
        findings.reachesOutward();
        return name;
    }
}
