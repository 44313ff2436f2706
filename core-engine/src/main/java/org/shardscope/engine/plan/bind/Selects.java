package org.shardscope.engine.plan.bind;

import java.util.ArrayList;
import java.util.List;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Windowed;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.OrderItem;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.SelectItem;
import org.shardscope.engine.sql.SelectItem.Item;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.Window;

/** Reads the clauses of a bound SELECT. */
public final class Selects {
    private Selects() {}

    /** The select list's expressions. A bound SELECT has no star. */
    public static List<Expression> expressions(Select select) {
        return select.items().stream().map(item -> ((Item) item).expression()).toList();
    }

    public static Select of(List<? extends Expression> expressions, List<TableExpression> from) {
        return Select.of(items(expressions.isEmpty() ? List.of(Literal.of(1)) : expressions), from);
    }

    public static List<Item> items(List<? extends Expression> expressions) {
        return expressions.stream().map(SelectItem::of).toList();
    }

    /** The index of the select item that a GROUP BY or ORDER BY key names by position, or -1. */
    public static int position(Expression key) {
        return key instanceof Literal literal
                        && literal.kind() == Literal.Kind.INTEGER
                        && literal.value().matches("[0-9]{1,9}")
                ? Integer.parseInt(literal.value()) - 1
                : -1;
    }

    /** A GROUP BY or ORDER BY key in terms of table columns. */
    public static Expression resolveKey(Select select, Expression key) {
        int position = position(key);
        return position >= 0 && position < select.items().size()
                ? ((Item) select.items().get(position)).expression()
                : resolveAliases(select, key);
    }

    /** Puts each select item in the place of its name. */
    public static Expression resolveAliases(Select select, Expression expression) {
        return Expressions.transform(expression, part -> {
            if (part instanceof Column column && column.table() == null) {
                for (SelectItem entry : select.items()) {
                    if (entry instanceof Item item && item.columnName().equalsIgnoreCase(column.name())) {
                        return item.expression();
                    }
                }
            }
            return part;
        });
    }

    public static List<Expression> groupKeys(Select select) {
        return select.groupBy().stream().map(key -> resolveKey(select, key)).toList();
    }

    /** What the result is sorted by, in terms of table columns. MariaDB sorts by GROUP BY if there is no ORDER BY. */
    public static List<OrderItem> order(Select select, Dialect dialect) {
        List<OrderItem> written = select.orderBy().isEmpty() && dialect.isMariaDb() && !select.distinct()
                ? select.groupBy().stream()
                        .map(key -> new OrderItem(key, false))
                        .toList()
                : select.orderBy();
        return written.stream()
                .map(key -> key.withExpression(resolveKey(select, key.expression())))
                .filter(key -> !(key.expression() instanceof Literal))
                .toList();
    }

    /** Without groups or windows, HAVING is one more filter, and may route. */
    public static Select withHavingInWhere(Select select) {
        Expression having = select.having();
        if (having == null || isAggregated(select) || uses(select, Windowed.class) || References.isVolatile(select)) {
            return select;
        }
        return select.withHaving(null).withWhere(Expressions.and(select.where(), resolveAliases(select, having)));
    }

    /** The expressions that are computed from the rows which FROM and WHERE give. */
    public static List<Expression> afterWhere(Select select) {
        List<Expression> all = new ArrayList<>(expressions(select));
        all.addAll(select.groupBy());
        all.addAll(Expressions.conjuncts(select.having()));
        select.orderBy().forEach(key -> all.add(key.expression()));
        for (Window.Named named : select.windows()) {
            all.addAll(named.window().partitionBy());
            named.window().orderBy().forEach(key -> all.add(key.expression()));
        }
        return all;
    }

    public static boolean isAggregated(Select select) {
        return !select.groupBy().isEmpty() || uses(select, Aggregate.class);
    }

    public static boolean uses(Select select, Class<? extends Expression> kind) {
        return afterWhere(select).stream().anyMatch(expression -> Expressions.contains(expression, kind::isInstance));
    }

    /** Whether each row of the result is one row of FROM and WHERE, and each such row is in the result. */
    public static boolean onlyFiltersAndProjects(Select select) {
        return !select.distinct()
                && select.limit() == null
                && select.having() == null
                && !isAggregated(select)
                && !uses(select, Windowed.class);
    }
}
