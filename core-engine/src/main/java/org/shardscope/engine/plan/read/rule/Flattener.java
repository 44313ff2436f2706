package org.shardscope.engine.plan.read.rule;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.shardscope.engine.plan.bind.BoundQuery;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Collate;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.OrderItem;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.Derived;
import org.shardscope.engine.sql.TableExpression.Join;
import org.shardscope.engine.sql.TableExpression.TableList;

/**
 * Dissolves the derived tables that only filter and project into the SELECT around them, as a server does, where
 * their tables do not lie together. Their tables can then be filtered, routed and joined with the outer ones.
 */
public final class Flattener {
    private final Planning planning;
    private final Map<Expression, Expression> definitions = new HashMap<>();

    private Flattener(Planning planning) {
        this.planning = planning;
    }

    public static Select flatten(Select select, Planning planning) {
        Select inheriting = inheritOrder(select, planning);
        Flattener flattener = new Flattener(planning);
        List<Expression> where = new ArrayList<>(Expressions.conjuncts(inheriting.where()));
        List<TableExpression> from = flattener.tables(inheriting.from(), where, false);
        return flattener.definitions.isEmpty()
                ? inheriting
                : flatten(flattener.substitute(inheriting.withFrom(from).withWhere(Expressions.and(where))), planning);
    }

    /** A plain SELECT from one ordered view or derived table keeps its order. */
    public static Select inheritOrder(Select select, Planning planning) {
        if (!select.orderBy().isEmpty()
                || !Selects.onlyFiltersAndProjects(select.withLimit(null))
                || select.from().size() != 1
                || !(select.from().getFirst() instanceof Derived derived)
                || !(derived.query() instanceof Select inner)
                || inner.orderBy().isEmpty()
                || !canDissolve(inner, false)) {
            return select;
        }
        Flattener flattener = new Flattener(planning);
        List<Expression> where = new ArrayList<>(Expressions.conjuncts(select.where()));
        TableExpression from = flattener.dissolve(derived, inner, where);
        List<OrderItem> order = inner.orderBy().stream()
                .map(key -> key.withExpression(notPosition(Selects.resolveKey(inner, key.expression()))))
                .toList();
        return flattener.substitute(
                select.withFrom(List.of(from)).withWhere(Expressions.and(where)).withOrderBy(order));
    }

    /** {@code filters} gains the conditions that must hold for these tables. */
    private List<TableExpression> tables(List<TableExpression> tables, List<Expression> filters, boolean optional) {
        return tables.stream().map(table -> table(table, filters, optional)).toList();
    }

    private TableExpression table(TableExpression table, List<Expression> filters, boolean optional) {
        return switch (table) {
            case TableList list -> new TableList(tables(list.tables(), filters, optional));
            case Join join -> {
                List<Expression> on = new ArrayList<>(Expressions.conjuncts(join.on()));
                boolean outer = join.kind() == Join.Kind.LEFT;
                TableExpression left = table(join.left(), filters, optional);
                TableExpression right = table(join.right(), on, optional || outer);
                yield Join.of(join.kind(), left, right, Expressions.and(on));
            }
            case Derived derived
            when derived.query() instanceof Select inner
                    && !derived.lateral()
                    && canDissolve(inner, optional)
                    && planning.colocation().of(inner) == null -> dissolve(derived, inner, filters);
            default -> table;
        };
    }

    /** On the optional side of an outer join, a computed column would not turn NULL with its row. */
    private static boolean canDissolve(Select inner, boolean optional) {
        return Selects.onlyFiltersAndProjects(inner)
                && !inner.from().isEmpty()
                && Selects.expressions(inner).stream()
                        .allMatch(item -> item instanceof Column column
                                ? !column.name().equals(BoundQuery.ALL_COLUMNS)
                                : !optional
                                        && !References.hasSubquery(item)
                                        && !References.isVolatile(item)
                                        && keepsCollation(item));
    }

    /** A derived table's text column holds its collation as a table's does, which a literal or COLLATE does not. */
    private static boolean keepsCollation(Expression item) {
        return !Expressions.contains(item, Collate.class::isInstance)
                && (!References.freeAliases(item).isEmpty() || (item instanceof Literal literal && literal.isNumber()));
    }

    private TableExpression dissolve(Derived derived, Select inner, List<Expression> filters) {
        List<String> names = ((Source.Nested) planning.bound().source(derived.alias())).columns();
        List<Expression> items = Selects.expressions(inner);
        for (int i = 0; i < names.size(); i++) {
            definitions.put(Column.of(derived.alias(), names.get(i)), items.get(i));
        }
        filters.addAll(Expressions.conjuncts(inner.where()));
        return inner.from().size() == 1 ? inner.from().getFirst() : new TableList(inner.from());
    }

    private Select substitute(Select select) {
        Rewriter substitution = new Rewriter() {
            @Override
            public Expression expression(Expression expression) {
                return expression instanceof Column
                        ? definitions.getOrDefault(expression, expression)
                        : super.expression(expression);
            }

            @Override
            public Query query(Query query) {
                return super.query(query instanceof Select inner ? withoutConstantKeys(inner) : query);
            }
        };
        return (Select) substitution.query(select);
    }

    private Select withoutConstantKeys(Select select) {
        UnaryOperator<Expression> guard = key -> definitions.get(key) instanceof Literal ? Literal.NULL : key;
        return select.withGroupBy(select.groupBy().stream().map(guard).toList())
                .withOrderBy(select.orderBy().stream()
                        .map(key -> key.withExpression(guard.apply(key.expression())))
                        .toList());
    }

    /** An integer as a key would be read as a position. */
    private static Expression notPosition(Expression key) {
        return key instanceof Literal ? Literal.NULL : key;
    }
}
