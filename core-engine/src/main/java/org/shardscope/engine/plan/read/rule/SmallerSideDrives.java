package org.shardscope.engine.plan.read.rule;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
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
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Exists;
import org.shardscope.engine.sql.Expression.InQuery;
import org.shardscope.engine.sql.Expression.Not;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.TableExpression;

/**
 * Lets the side with fewer rows drive an IN or EXISTS of WHERE that the shards cannot apply. An uncorrelated IN runs
 * first and narrows the outer query; a join or an EXISTS is asked only for the outer rows' keys.
 *
 * <pre>
 * few outer rows:  t.k IN (SELECT s.id FROM s)                ->  a join with s if s.id is unique, or else EXISTS
 * few inner rows:  EXISTS (SELECT 1 FROM s WHERE s.k = t.id)  ->  t.id IN (SELECT s.k FROM s)
 * </pre>
 */
public final class SmallerSideDrives {
    private final Planning planning;
    private final Select select;
    private final JoinGraph graph;
    private final JoinPart.Group outer;
    private final List<TableExpression> from;

    private SmallerSideDrives(Planning planning, Select select, JoinGraph graph, JoinPart.Group outer) {
        this.planning = planning;
        this.select = select;
        this.graph = graph;
        this.outer = outer;
        this.from = new ArrayList<>(select.from());
    }

    public static Select apply(Select select, Planning planning) {
        List<Expression> terms = Expressions.conjuncts(select.where());
        if (terms.stream().noneMatch(term -> term instanceof InQuery || term instanceof Exists)
                || References.isVolatile(select)) {
            return select;
        }
        JoinGraph graph = JoinGraph.of(select);
        if (!(planning.colocation().merge(graph) instanceof JoinPart.Group outer)) {
            return select;
        }
        SmallerSideDrives rule = new SmallerSideDrives(planning, select, graph, outer);
        List<Expression> where = terms.stream()
                .map(term -> outer.conditions().contains(term) ? rule.rewrite(term) : term)
                .toList();
        return select.withFrom(rule.from).withWhere(Expressions.and(where));
    }

    private Expression rewrite(Expression term) {
        Expression rewritten =
                switch (term) {
                    case InQuery(Column key, boolean negated, Select inner) -> outerFirst(key, negated, inner);
                    case Exists(Select inner) -> innerFirst(inner);
                    default -> null;
                };
        return Objects.requireNonNullElse(rewritten, term);
    }

    private @Nullable Expression outerFirst(Column key, boolean negated, Select inner) {
        if (inner.items().size() != 1
                || !(Selects.expressions(inner).getFirst() instanceof Column value)
                || !(rowsOf(inner) instanceof Pushed values)
                || !(ownerOf(key) instanceof Pushed owner)
                || !Correlation.matchesExactly(key, value, planning)
                || (negated && !(isNeverNull(key, graph) && isNeverNull(value, JoinGraph.of(inner))))) {
            return null;
        }
        boolean joins = !negated
                && values.aliases().size() == 1
                && planning.identifiesRow(Objects.requireNonNull(value.table()), List.of(value));
        // Only a join can turn round at run time, should the subquery prove to have few rows after all.
        boolean mayStopEarly = joins || negated || values.filters().isEmpty();
        double needed = Math.min(
                fewestOuterRows(),
                mayStopEarly
                        ? rowsUpToLimit(
                                owner, negated ? 1 : planning.estimates().share(values))
                        : Double.MAX_VALUE);
        if (needed >= planning.estimates().rows(values)) {
            return null;
        }
        Expression matching = Expressions.and(inner.where(), Expressions.equal(value, key));
        if (joins) {
            from.addAll(inner.from());
            return matching;
        }
        Exists exists = new Exists(Selects.of(List.of(), inner.from()).withWhere(matching));
        return negated ? new Not(exists) : exists;
    }

    private @Nullable Expression innerFirst(Select inner) {
        if (!(Correlation.of(inner, planning) instanceof Correlation keys)
                || keys.inner().size() != 1
                || !Selects.onlyFiltersAndProjects(inner)
                || inner.lock() != null
                || !(keys.outer().getFirst() instanceof Column key && ownerOf(key) instanceof Pushed owner)) {
            return null;
        }
        Select alone = Selects.of(keys.inner(), inner.from()).withWhere(Expressions.and(keys.local()));
        if (!(rowsOf(alone) instanceof Pushed values)) {
            return null;
        }
        double rows = planning.estimates().rows(values);
        double needed = Math.min(
                fewestOuterRows(),
                rowsUpToLimit(owner, rows / planning.estimates().rows(owner)));
        return rows < Math.min(needed, ValueList.MAX_VALUES / 2.0) ? new InQuery(key, false, alone) : null;
    }

    private @Nullable Pushed rowsOf(Select inner) {
        return Selects.onlyFiltersAndProjects(inner.withDistinct(false))
                        && !inner.from().isEmpty()
                        && inner.lock() == null
                        && References.freeAliases(inner).isEmpty()
                        && planning.colocation().merge(JoinGraph.of(inner)) instanceof Pushed rows
                ? rows
                : null;
    }

    private @Nullable JoinPart ownerOf(Column key) {
        return outer.parts().stream()
                .filter(part -> key.table() != null && part.aliases().contains(key.table()))
                .findFirst()
                .orElse(null);
    }

    private double fewestOuterRows() {
        return outer.parts().stream()
                .mapToDouble(planning.estimates()::rows)
                .min()
                .orElseThrow();
    }

    /** How many rows the part gives before the limit is reached, if this share of them passes. */
    private double rowsUpToLimit(Pushed part, double share) {
        return FetchInBatches.of(planning, select) instanceof FetchInBatches limit && limit.leadOf(part) != null
                ? limit.wanted() / Math.min(1, share)
                : Double.MAX_VALUE;
    }

    /** NOT IN is NOT EXISTS only where neither side can be NULL. */
    private boolean isNeverNull(Column column, JoinGraph tables) {
        return tables.tables().stream().map(JoinGraph::aliasOf).anyMatch(alias -> alias.equals(column.table()))
                && planning.bound().sources().get(column.table()) instanceof Source.Stored stored
                && !stored.table().column(column.name()).nullable();
    }
}
