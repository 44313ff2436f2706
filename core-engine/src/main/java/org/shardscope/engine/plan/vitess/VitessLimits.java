package org.shardscope.engine.plan.vitess;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.bind.BoundQuery;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.route.Colocation;
import org.shardscope.engine.plan.route.JoinGraph;
import org.shardscope.engine.plan.route.JoinPart;
import org.shardscope.engine.plan.route.Placement;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Exists;
import org.shardscope.engine.sql.Expression.Not;
import org.shardscope.engine.sql.Expression.Quantified;
import org.shardscope.engine.sql.Expression.Windowed;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Query.SetOperation;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.TableExpression.Derived;
import org.shardscope.engine.sql.TableExpression.Join;
import org.shardscope.engine.sql.TableExpression.JsonTable;

/** Finds what Vitess 23 would refuse in a query that this engine answers, for those who rehearse here. */
final class VitessLimits {
    private static final Set<String> MERGED_AGGREGATES = Set.of("count", "sum", "avg", "min", "max", "group_concat");

    private VitessLimits() {}

    /** What it refuses, or null if nothing is known against the query. */
    static @Nullable String refusal(Query written, BoundQuery bound, PlanContext context) {
        Colocation colocation = new Colocation(bound, context);
        Placement whole = colocation.of(bound.query());
        Stream<String> found = Rewriter.find(written, Query.class).stream()
                .filter(part -> part instanceof SetOperation operation && operation.kind() != SetOperation.Kind.UNION)
                .map(_ -> "INTERSECT and EXCEPT");
        if (whole == null || whole.routing().keyspace().sharded()) {
            found = Stream.concat(found, onShardedKeyspace(written));
        }
        if (whole == null) {
            found = Stream.concat(
                    found,
                    Rewriter.find(bound.query(), Select.class).stream()
                            .filter(select -> References.freeAliases(select).isEmpty())
                            .flatMap(select -> acrossShards(select, colocation)));
        }
        return found.findFirst().orElse(null);
    }

    private static Stream<String> onShardedKeyspace(Query query) {
        List<String> found = new ArrayList<>();
        Rewriter.walk(query, node -> {
            switch (node) {
                case Quantified _ -> found.add("ANY, SOME and ALL in a sharded keyspace");
                case JsonTable _ -> found.add("JSON_TABLE in a sharded keyspace");
                case Derived derived when derived.lateral() -> found.add("LATERAL in a sharded keyspace");
                case Join join when join.natural() -> found.add("NATURAL JOIN in a sharded keyspace");
                default -> {}
            }
        });
        return found.stream();
    }

    private static Stream<String> acrossShards(Select select, Colocation colocation) {
        List<String> found = new ArrayList<>();
        JoinPart part = colocation.merge(JoinGraph.of(select));
        Placement rows = part instanceof JoinPart.Pushed pushed ? pushed.placement() : null;
        if (rows == null || !(rows.isSingleShard() || Colocation.groupsLocally(select, rows))) {
            found.addAll(ofGrouping(select, rows));
        }
        List<Expression> unmerged =
                new ArrayList<>(part instanceof JoinPart.Group group ? group.conditions() : List.of());
        unmerged.removeIf(term -> term instanceof Exists || term instanceof Not(Exists _));
        if (rows != null) {
            Selects.afterWhere(select).stream()
                    .filter(expression -> colocation.absorb(rows, expression) == null)
                    .forEach(unmerged::add);
        }
        if (unmerged.stream().anyMatch(term -> Expressions.contains(term, VitessLimits::isCorrelatedSubquery))) {
            found.add("a correlated subquery across shards, unless it is an EXISTS that stands alone in WHERE");
        }
        if (part instanceof JoinPart.Group group
                && group.attachments().stream()
                        .flatMap(join -> join.on().stream())
                        .anyMatch(References::hasSubquery)) {
            found.add("a subquery in the condition of an outer join across shards");
        }
        return found.stream();
    }

    private static boolean isCorrelatedSubquery(Expression expression) {
        return Expressions.subquery(expression) instanceof Query query
                && !References.freeAliases(query).isEmpty();
    }

    private static List<String> ofGrouping(Select select, @Nullable Placement rows) {
        List<String> found = new ArrayList<>();
        if (select.rollup()) {
            found.add("ROLLUP across shards");
        }
        if (Selects.uses(select, Windowed.class)) {
            found.add("window functions across shards");
        }
        if (Selects.groupKeys(select).stream().anyMatch(References::hasSubquery)) {
            found.add("a subquery in a GROUP BY across shards");
        }
        Set<List<Expression>> distinct = new HashSet<>();
        for (Aggregate call : Selects.afterWhere(select).stream()
                .flatMap(item -> Expressions.find(item, Aggregate.class).stream())
                .toList()) {
            if (!MERGED_AGGREGATES.contains(call.name())) {
                found.add(call.name().toUpperCase(Locale.ROOT) + " across shards");
            } else if (call.name().equals("group_concat")
                    && (call.distinct() || !call.orderBy().isEmpty())) {
                found.add("GROUP_CONCAT with DISTINCT or ORDER BY across shards");
            } else if (call.distinct() && call.name().equals("avg")) {
                found.add("AVG(DISTINCT) across shards");
            } else if (call.distinct() && call.arguments().size() > 1) {
                found.add("COUNT(DISTINCT) of several expressions across shards");
            } else if (call.distinct() && !Set.of("min", "max").contains(call.name())) {
                distinct.add(call.arguments());
            }
        }
        if (distinct.size() > 1 && (rows == null || !distinct.stream().allMatch(rows::keepsTogether))) {
            found.add("DISTINCT aggregates of different expressions across shards");
        }
        return found;
    }
}
