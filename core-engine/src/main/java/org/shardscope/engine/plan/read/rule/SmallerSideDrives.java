package org.shardscope.engine.plan.read.rule;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.plan.operator.ValueList;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.plan.route.JoinGraph;
import org.shardscope.engine.plan.route.JoinPart;
import org.shardscope.engine.plan.route.JoinPart.Pushed;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.And;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Exists;
import org.shardscope.engine.sql.Expression.InQuery;
import org.shardscope.engine.sql.Expression.Not;
import org.shardscope.engine.sql.Expression.Or;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.SelectItem;
import org.shardscope.engine.sql.TableExpression;

/**
 * Lets the side with fewer rows drive an IN or EXISTS that the shards cannot apply. An uncorrelated IN runs
 * first and narrows the outer query; a join or an EXISTS is asked only for the outer rows' keys.
 *
 * <pre>
 * few outer rows:  t.k IN (SELECT s.id FROM s)                ->  a join with s if s.id is unique, or else EXISTS
 * few inner rows:  EXISTS (SELECT 1 FROM s WHERE s.k = t.id)  ->  t.id IN (SELECT s.k FROM s)
 * </pre>
 */
public final class SmallerSideDrives {
    /** Where an IN stands: as a term of WHERE, where else NULL counts as false, or where it does not. */
    private enum Place {
        TERM,
        TESTED,
        VALUE
    }

    private final Planning planning;
    private final Select select;
    private final JoinGraph graph;
    private final List<JoinPart> outer;
    private final List<TableExpression> from;

    private SmallerSideDrives(Planning planning, Select select, JoinGraph graph, List<JoinPart> outer) {
        this.planning = planning;
        this.select = select;
        this.graph = graph;
        this.outer = outer;
        this.from = new ArrayList<>(select.from());
    }

    public static Select apply(Select select, Planning planning) {
        if (select.from().isEmpty()
                || (Rewriter.find(select, InQuery.class).isEmpty()
                        && Rewriter.find(select, Exists.class).isEmpty())
                || References.isVolatile(select)) {
            return select;
        }
        JoinGraph graph = JoinGraph.of(select);
        JoinPart merged = planning.colocation().merge(graph);
        JoinPart.Group outer = merged instanceof JoinPart.Group group
                ? group
                : new JoinPart.Group(List.of(merged), List.of(), List.of());
        SmallerSideDrives rule = new SmallerSideDrives(planning, select, graph, outer.parts());
        List<Expression> where = Expressions.conjuncts(select.where()).stream()
                .map(term -> outer.conditions().contains(term) ? rule.rewrite(term) : term)
                .toList();
        List<SelectItem> items = Selects.isAggregated(select)
                ? select.items()
                : select.items().stream()
                        .map(entry -> entry instanceof SelectItem.Item item
                                ? item.withExpression(rule.within(item.expression(), false))
                                : entry)
                        .toList();
        Select rewritten = select.withItems(items).withFrom(rule.from).withWhere(Expressions.and(where));
        // A subquery that became a join has brought its own subqueries along.
        return rule.from.size() > select.from().size() ? apply(rewritten, planning) : rewritten;
    }

    private Expression rewrite(Expression term) {
        Expression rewritten =
                switch (term) {
                    case InQuery(Column key, boolean negated, Select inner) ->
                        outerFirst(key, negated, inner, Place.TERM);
                    case Exists(Select inner) -> innerFirst(inner);
                    default -> within(term, true);
                };
        return Objects.requireNonNullElse(rewritten, term);
    }

    private Expression within(Expression expression, boolean onlyTested) {
        if (expression instanceof InQuery(Column key, boolean negated, Select inner)) {
            return Objects.requireNonNullElse(
                    outerFirst(key, negated, inner, onlyTested ? Place.TESTED : Place.VALUE), expression);
        }
        boolean logic = expression instanceof And || expression instanceof Or;
        return References.isJsonCall(expression)
                ? expression
                : expression.mapChildren(child -> within(child, onlyTested && logic));
    }

    private @Nullable Expression outerFirst(Column key, boolean negated, Select inner, Place place) {
        if (inner.items().size() != 1
                || !(Selects.expressions(inner).getFirst() instanceof Column value)
                || !(rowsOf(inner) instanceof JoinPart values)
                || !(ownerOf(key) instanceof Pushed owner)
                || (place != Place.TERM && planning.canCompute(owner, new InQuery(key, negated, inner)))
                || !Correlation.matchesExactly(key, value, planning)
                || ((negated || place == Place.VALUE)
                        && !(isNeverNull(key, graph) && isNeverNull(value, JoinGraph.of(inner))))) {
            return null;
        }
        boolean joins = !negated
                && place == Place.TERM
                && values.aliases().size() == 1
                && planning.identifiesRow(Objects.requireNonNull(value.table()), List.of(value));
        // Only a join can turn round at run time, should the subquery prove to have few rows after all.
        boolean mayStopEarly = joins
                || negated
                || place != Place.TERM
                || (values instanceof Pushed pushed && pushed.filters().isEmpty());
        double needed = Math.min(
                fewestOuterRows(),
                mayStopEarly
                        ? rowsUpToLimit(
                                owner,
                                negated || place != Place.TERM
                                        ? 1
                                        : planning.estimates().share(values))
                        : Double.MAX_VALUE);
        if (needed >= fewestRows(values)) {
            return null;
        }
        Expression matching = Expressions.and(inner.where(), Expressions.equal(value, key));
        if (joins) {
            from.addAll(inner.from());
            return matching;
        }
        Exists exists = new Exists(
                Selects.of(List.of(), inner.from()).withWhere(matching).withLock(inner.lock()));
        return negated ? new Not(exists) : exists;
    }

    private @Nullable Expression innerFirst(Select inner) {
        if (!(Correlation.of(inner, planning) instanceof Correlation keys)
                || keys.inner().size() != 1
                || !Selects.onlyFiltersAndProjects(inner)
                || !(keys.outer().getFirst() instanceof Column key && ownerOf(key) instanceof Pushed owner)) {
            return null;
        }
        Select alone = Selects.of(keys.inner(), inner.from())
                .withWhere(Expressions.and(keys.local()))
                .withLock(inner.lock());
        if (!(rowsOf(alone) instanceof Pushed values)) {
            return null;
        }
        double rows = planning.estimates().rows(values);
        double needed = Math.min(
                fewestOuterRows(),
                rowsUpToLimit(owner, rows / planning.estimates().rows(owner)));
        return rows < Math.min(needed, ValueList.MAX_VALUES / 2.0) ? new InQuery(key, false, alone) : null;
    }

    private @Nullable JoinPart rowsOf(Select inner) {
        return Selects.onlyFiltersAndProjects(inner.withDistinct(false))
                        && !inner.from().isEmpty()
                        && References.freeAliases(inner).isEmpty()
                ? planning.colocation().merge(JoinGraph.of(inner))
                : null;
    }

    private @Nullable JoinPart ownerOf(Column key) {
        return outer.stream()
                .filter(part -> key.table() != null && part.aliases().contains(key.table()))
                .findFirst()
                .orElse(null);
    }

    private double fewestOuterRows() {
        return outer.stream().mapToDouble(planning.estimates()::rows).min().orElseThrow();
    }

    /** A join starts from its smallest part, and so does one with a subquery that names few rows. */
    private double fewestRows(JoinPart part) {
        if (!(part instanceof JoinPart.Group group)) {
            return planning.estimates().rows(part);
        }
        Stream<JoinPart> subqueries = group.conditions().stream()
                .map(term -> term instanceof InQuery(Expression _, boolean negated, Select inner) && !negated
                        ? rowsOf(inner)
                        : null)
                .filter(Objects::nonNull);
        return Stream.concat(group.parts().stream(), subqueries)
                .mapToDouble(this::fewestRows)
                .min()
                .orElseThrow();
    }

    /** How many rows the part gives before the limit is reached, if this share of them passes. */
    private double rowsUpToLimit(Pushed part, double share) {
        return FetchInBatches.of(planning, select) instanceof FetchInBatches limit && limit.leadOf(part) != null
                ? limit.wanted() / Math.min(1, share)
                : Double.MAX_VALUE;
    }

    /** IN and EXISTS differ only in that IN can be NULL. */
    private boolean isNeverNull(Column column, JoinGraph tables) {
        return tables.tables().stream().map(JoinGraph::aliasOf).anyMatch(alias -> alias.equals(column.table()))
                && planning.bound().sources().get(column.table()) instanceof Source.Stored stored
                && !stored.table().column(column.name()).nullable();
    }
}
