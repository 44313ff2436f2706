package org.shardscope.engine.plan.route;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.route.JoinGraph.Attachment;
import org.shardscope.engine.plan.route.JoinGraph.JoinKind;
import org.shardscope.engine.plan.route.JoinPart.Pushed;
import org.shardscope.engine.plan.route.Placement.Anywhere;
import org.shardscope.engine.plan.route.Placement.Sharded;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.TableExpression.Join;

/** Merges the tables of one join graph into as few parts as can run on the shards. */
final class JoinMerger {
    private final Colocation colocation;
    private final List<ShardKey> around;
    private final Set<String> aliases;
    private final List<Expression> allConditions;
    private final Equalities equalities;
    private final List<JoinPart> parts = new ArrayList<>();
    private final List<Expression> pending;
    private final IdentityHashMap<Expression, Set<String>> aliasesByTerm = new IdentityHashMap<>();
    private final List<Attachment<JoinPart>> attachments = new ArrayList<>();

    /** {@code around} are the keys of an outer query's row, on whose shard this graph would run. */
    JoinMerger(Colocation colocation, JoinGraph graph, List<ShardKey> around) {
        this.colocation = colocation;
        this.around = around;
        this.aliases = graph.aliases();
        this.allConditions = graph.conditions();
        this.equalities = colocation.equalities(allConditions);
        this.pending = new ArrayList<>(allConditions);
        graph.tables().forEach(table -> parts.add(colocation.leaf(table, around)));
        if (parts.isEmpty()) {
            parts.add(new Pushed(colocation.anywhere(), List.of(), List.of(), Set.of()));
        }
        for (Attachment<JoinGraph> attachment : graph.attachments()) {
            JoinPart right = new JoinMerger(colocation, attachment.right(), around).merge();
            attachments.add(new Attachment<>(attachment.kind(), right, attachment.on()));
        }
    }

    JoinPart merge() {
        do {
            pushConditions(false);
        } while (mergePair(true) || mergeAttachment() || mergePair(false));
        pushConditions(true);
        return parts.size() == 1 && pending.isEmpty() && attachments.isEmpty()
                ? parts.getFirst()
                : new JoinPart.Group(List.copyOf(parts), List.copyOf(pending), List.copyOf(attachments));
    }

    private void pushConditions(boolean withSubqueries) {
        for (int i = 0; i < parts.size(); i++) {
            if (parts.get(i) instanceof Pushed pushed) {
                Placement placement = colocation.narrow(pushed.placement(), allConditions, equalities);
                List<Expression> taken = new ArrayList<>();
                for (Iterator<Expression> terms = pending.iterator(); terms.hasNext(); ) {
                    Expression term = terms.next();
                    if (!pushed.aliases().containsAll(ownAliases(term))
                            || References.hasSubquery(term) != withSubqueries) {
                        continue;
                    }
                    Placement absorbing = withSubqueries ? colocation.absorbFilter(placement, term, around) : placement;
                    if (absorbing != null) {
                        placement = absorbing;
                        taken.add(term);
                        terms.remove();
                    }
                }
                parts.set(i, pushed.filtered(placement, taken));
            }
        }
    }

    private Set<String> ownAliases(Expression term) {
        return aliasesByTerm.computeIfAbsent(term, _ -> {
            Set<String> used = References.freeAliases(term);
            used.retainAll(aliases);
            return used;
        });
    }

    private boolean mergePair(boolean connectedOnly) {
        for (int i = 0; i < parts.size(); i++) {
            for (int j = i + 1; j < parts.size(); j++) {
                if (parts.get(i) instanceof Pushed left
                        && parts.get(j) instanceof Pushed right
                        && innerJoin(left, right) instanceof Pushed merged
                        && (connectedOnly ? connected(left, right) : cheapToCross(left, right))) {
                    parts.set(i, merged);
                    parts.remove(j);
                    return true;
                }
            }
        }
        return false;
    }

    private boolean connected(Pushed left, Pushed right) {
        Set<String> both = union(left, right);
        return equalities.tie(left.placement().keys(), right.placement().keys()) != null
                || pending.stream()
                        .map(this::ownAliases)
                        .anyMatch(used -> both.containsAll(used)
                                && !Collections.disjoint(used, left.aliases())
                                && !Collections.disjoint(used, right.aliases()));
    }

    /** Two parts that meet only through a third would make a product that the query never asked for. */
    private boolean cheapToCross(Pushed left, Pushed right) {
        return isIsolated(left)
                || isIsolated(right)
                || parts.stream()
                        .allMatch(part -> part instanceof Pushed other
                                && (innerJoin(left, other) != null || innerJoin(right, other) != null));
    }

    private boolean isIsolated(Pushed part) {
        return pending.stream()
                .map(this::ownAliases)
                .allMatch(used -> Collections.disjoint(used, part.aliases())
                        || part.aliases().containsAll(used));
    }

    private @Nullable Pushed innerJoin(Pushed left, Pushed right) {
        Placement a = left.placement();
        Placement b = right.placement();
        List<Expression> filters = JoinGraph.concat(left.filters(), right.filters());
        List<Expression> tie = equalities.tie(a.keys(), b.keys());
        Placement placement;
        if (tie != null) {
            placement = new Sharded(a.routing().orNarrower(b.routing()), JoinGraph.concat(a.keys(), b.keys()), true);
            filters = JoinGraph.concat(
                    filters, tie.stream().filter(term -> !isStated(term)).toList());
        } else if (a instanceof Sharded first
                && b instanceof Sharded second
                && first.partitioned()
                && second.partitioned()) {
            placement =
                    a.seeing(b) == null ? null : new Sharded(a.routing(), JoinGraph.concat(a.keys(), b.keys()), true);
        } else {
            placement = a instanceof Anywhere && b instanceof Sharded ? b.seeing(a) : a.seeing(b);
        }
        return placement == null
                ? null
                : new Pushed(placement, JoinGraph.concat(left.from(), right.from()), filters, union(left, right));
    }

    private boolean isStated(Expression equality) {
        List<Expression> sides = equality.children();
        return allConditions.contains(equality)
                || allConditions.contains(Expressions.equal(sides.getLast(), sides.getFirst()));
    }

    private boolean mergeAttachment() {
        for (Attachment<JoinPart> attachment : attachments) {
            for (int i = 0; i < parts.size(); i++) {
                if (attachment.kind() == JoinKind.LEFT
                        && parts.get(i) instanceof Pushed left
                        && attachment.right() instanceof Pushed right
                        && leftJoin(left, right, attachment.on()) instanceof Pushed merged) {
                    parts.set(i, merged);
                    attachments.remove(attachment);
                    return true;
                }
            }
        }
        return false;
    }

    private @Nullable Pushed leftJoin(Pushed left, Pushed right, List<Expression> on) {
        Set<String> both = union(left, right);
        if (!on.stream().allMatch(term -> both.containsAll(ownAliases(term)))) {
            return null;
        }
        Placement a = left.placement();
        Placement b = right.placement();
        List<Expression> matching = JoinGraph.concat(on, right.filters());
        Equalities whenMatched = colocation.equalities(JoinGraph.concat(left.filters(), matching));
        boolean tied = whenMatched.tie(JoinGraph.concat(a.keys(), around), b.keys()) != null;
        Placement placement = tied ? a.seeing(colocation.anywhereIn(b.routing().keyspace())) : a.seeing(b);
        if (placement instanceof Sharded(Routing routing, List<ShardKey> keys, boolean partitioned) && partitioned) {
            List<ShardKey> optional =
                    b.keys().stream().map(ShardKey::asNullable).toList();
            placement = new Sharded(routing, JoinGraph.concat(keys, optional), true);
        }
        for (Expression term : on) {
            placement = placement == null ? null : colocation.absorb(placement, term, around);
        }
        if (placement == null) {
            return null;
        }
        Expression condition = Objects.requireNonNullElse(Expressions.and(matching), Literal.TRUE);
        Join join = Join.of(Join.Kind.LEFT, left.asOne(), right.asOne(), condition);
        return new Pushed(placement, List.of(join), left.filters(), both);
    }

    private static Set<String> union(JoinPart left, JoinPart right) {
        Set<String> both = new HashSet<>(left.aliases());
        both.addAll(right.aliases());
        return both;
    }
}
