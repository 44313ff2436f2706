package org.shardscope.engine.plan.vitess;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.plan.vitess.Site.Joined;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.SelectItem.Item;
import org.shardscope.engine.sql.TableExpression.Derived;

/**
 * What a SELECT takes from one of its derived tables.
 *
 * @param inner the derived table's SELECT, or one part of its UNION
 * @param rows where the outer SELECT's rows are worked out
 */
record DerivedUse(Select outer, Site rows, Source.Nested nested, Select inner) {
    static List<DerivedUse> in(Select select, QueryRules query) {
        return Sites.entries(select).stream()
                .flatMap(entry -> entry instanceof Derived derived
                                && query.bound.source(derived.alias()) instanceof Source.Nested nested
                        ? QueryRules.branches(derived.query()).stream()
                                .filter(Select.class::isInstance)
                                .map(branch -> new DerivedUse(
                                        select, query.sites.of(select).rows(), nested, (Select) branch))
                        : Stream.empty())
                .toList();
    }

    /** Whether the outer query's name for it is not that of a table's column. Vitess often mixes the two up. */
    static boolean hasNewName(Item item) {
        return !(item.expression() instanceof Column column)
                || (item.alias() != null && !item.alias().equalsIgnoreCase(column.name()));
    }

    String alias() {
        return nested.reference().alias();
    }

    boolean isUnion() {
        return !(nested.reference().query() instanceof Select);
    }

    /** The side of vtgate's joins that holds it. */
    Site site() {
        Site site = rows;
        while (site instanceof Joined join) {
            site = join.left().aliases().contains(alias()) ? join.left() : join.right();
        }
        return site;
    }

    /** The joins that run it again for each row of their left side. */
    List<Joined> narrowing() {
        return rows.joins().stream()
                .filter(join -> !join.hashed() && join.right().aliases().contains(alias()))
                .toList();
    }

    /** The outer conditions that are on it alone. */
    List<Expression> filters() {
        return Sites.filters(outer).stream()
                .filter(term -> References.freeAliases(term).equals(Set.of(alias())))
                .toList();
    }

    /** The items that vtgate must fetch: for the outer query's own clauses, and for its joins. */
    List<Item> fetched() {
        return items(Stream.concat(
                        Selects.afterWhere(outer).stream(),
                        rows.joins().stream().flatMap(join -> join.on().stream()))
                .toList());
    }

    /** Its own items for those of its columns that the expressions name, each once. */
    List<Item> items(List<? extends Expression> expressions) {
        return expressions.stream()
                .flatMap(expression -> Rewriter.find(expression, Column.class).stream())
                .filter(column -> alias().equals(column.table()))
                .map(nested::indexOf)
                .distinct()
                .filter(position -> position >= 0 && position < inner.items().size())
                .map(position -> (Item) inner.items().get(position))
                .toList();
    }

    List<Expression> values(List<? extends Expression> expressions) {
        return items(expressions).stream().map(Item::expression).toList();
    }
}
