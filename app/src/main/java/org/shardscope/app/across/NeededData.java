package org.shardscope.app.across;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.OrderItem;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.SelectItem;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.Join;
import org.shardscope.engine.sql.TableExpression.Table;

/**
 * Which columns and rows of one table a query can use. It may ask for too much but never too little, since the joining
 * server runs the whole query again on what arrives.
 */
final class NeededData {
    private final Query query;
    private final String database;
    private final Set<String> columns;
    private final List<Join> joins;
    private final List<Expression> filters = new ArrayList<>();
    private String alias = "";

    /** {@code columns} are the table's, in lower case. */
    NeededData(Query query, String database, Set<String> columns) {
        this.query = query;
        this.database = database;
        this.columns = columns;
        joins = Rewriter.find(query, Join.class);
        for (Select select : Rewriter.find(query, Select.class)) {
            select.from().forEach(table -> descend(table, Expressions.conjuncts(select.where())));
        }
    }

    /** The condition for the table's own server, on unqualified columns. */
    Optional<Expression> filter() {
        return Optional.ofNullable(Expressions.and(filters))
                .map(all -> Expressions.transform(
                        all, part -> part instanceof Column column ? Column.of(column.name()) : part));
    }

    boolean uses(String name) {
        return inJoinColumns(name)
                || mentions(name) > 0
                || Rewriter.find(query, Select.class).stream().anyMatch(this::hasStar);
    }

    /** Whether the query does nothing with a column but pass it to the result, so that its collation cannot matter. */
    boolean onlyShows(String name) {
        if (!(query instanceof Select top) || top.distinct() || inJoinColumns(name)) {
            return false;
        }
        List<SelectItem.Item> shown = top.items().stream()
                .flatMap(item -> item instanceof SelectItem.Item plain && isOwn(plain.expression(), name)
                        ? Stream.of(plain)
                        : Stream.empty())
                .toList();
        boolean byPosition = Stream.concat(
                        top.groupBy().stream(), top.orderBy().stream().map(OrderItem::expression))
                .anyMatch(Expression.Literal.class::isInstance);
        boolean byAlias = Rewriter.find(query, Column.class).stream()
                .anyMatch(column -> column.table() == null
                        && shown.stream().anyMatch(item -> column.name().equalsIgnoreCase(item.alias())));
        boolean byInnerStar =
                Rewriter.find(query, Select.class).stream().skip(1).anyMatch(this::hasStar);
        return mentions(name) == shown.size() && !byPosition && !byAlias && !byInnerStar;
    }

    private boolean hasStar(Select select) {
        return select.items().stream()
                .anyMatch(item -> item instanceof SelectItem.Star star
                        && (star.qualifier() == null || star.qualifier().name().equalsIgnoreCase(alias)));
    }

    private boolean inJoinColumns(String name) {
        return joins.stream()
                .anyMatch(join -> join.natural() || join.using().stream().anyMatch(name::equalsIgnoreCase));
    }

    private long mentions(String name) {
        return Rewriter.find(query, Column.class).stream()
                .filter(column -> isOwn(column, name))
                .count();
    }

    private boolean isOwn(Expression expression, String name) {
        return expression instanceof Column column
                && column.name().equalsIgnoreCase(name)
                && (column.table() == null || column.table().equalsIgnoreCase(alias));
    }

    /** {@code terms} are conditions that every useful row of these tables meets. */
    private void descend(TableExpression from, List<Expression> terms) {
        switch (from) {
            case Table table
            when database.equals(table.name().schema()) -> {
                alias = table.visibleName();
                terms.stream()
                        .filter(term -> !Expressions.find(term, Column.class).isEmpty() && isPortable(term))
                        .forEach(filters::add);
            }
            case TableExpression.TableList list -> list.tables().forEach(table -> descend(table, terms));
            case Join join -> {
                List<Expression> on = Expressions.conjuncts(join.on());
                List<Expression> all =
                        Stream.concat(terms.stream(), on.stream()).toList();
                descend(join.left(), join.kind() == Join.Kind.LEFT ? terms : join.kind() == Join.Kind.RIGHT ? on : all);
                descend(
                        join.right(),
                        join.kind() == Join.Kind.LEFT ? on : join.kind() == Join.Kind.RIGHT ? terms : all);
            }
            default -> {}
        }
    }

    /** Comparisons of this table's columns with constants, which mean the same on every server. */
    private boolean isPortable(Expression term) {
        return switch (term) {
            case Expression.Literal _ -> true;
            case Column column ->
                columns.contains(column.name().toLowerCase(Locale.ROOT))
                        && column.schema() == null
                        && (column.table() == null
                                ? !inJoinColumns(column.name())
                                : column.table().equals(alias));
            case Expression.Binary binary -> binary.operator().isComparison() && allPortable(term);
            case Expression.Like like -> like.kind() == Expression.Like.Kind.LIKE && allPortable(term);
            case Expression.And _,
                    Expression.Or _,
                    Expression.Not _,
                    Expression.Is _,
                    Expression.Between _,
                    Expression.InList _ -> allPortable(term);
            default -> false;
        };
    }

    private boolean allPortable(Expression term) {
        return term.children().stream().allMatch(this::isPortable);
    }
}
