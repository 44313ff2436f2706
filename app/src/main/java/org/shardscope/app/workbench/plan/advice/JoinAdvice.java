package org.shardscope.app.workbench.plan.advice;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.workbench.plan.advice.Advice.Remedy;
import org.shardscope.client.plan.PlanNode;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.plan.usage.TableUse;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Operator;
import vschema.Vschema;

/** Why the gateway has to join two sides itself, and what would let the shards do it. */
record JoinAdvice(PlannedTables shape, WhatIf whatIf) {
    /** An equality between a column of each side. */
    private record Link(TableUse from, String fromColumn, TableUse to, String toColumn) {
        Link reversed() {
            return new Link(to, toColumn, from, fromColumn);
        }

        String text() {
            return from.show(fromColumn) + " = " + to.show(toColumn);
        }
    }

    /** For a Join or SemiJoin. Empty if the tables of its sides are not known. */
    Optional<Advice> of(PlanNode join) {
        List<TableUse> left = shape.usesBelow(join.inputs().getFirst());
        List<TableUse> right = shape.usesBelow(join.inputs().getLast());
        if (left.isEmpty() || right.isEmpty()) {
            return Optional.empty();
        }
        List<Link> links = links(left, right);
        boolean rowByRow = !join.variant().startsWith("Hash")
                && join.property("JoinKeys").isEmpty()
                && !join.property("JoinVars").isEmpty();
        boolean rightScatters = join.inputs().getLast().routes().anyMatch(PlanNode::scatters);
        String how = !rowByRow
                ? "The gateway reads both sides and matches the rows itself."
                : "The gateway queries %s once for each row of %s%s."
                        .formatted(names(right), names(left), rightScatters ? ", each time on every shard" : "");
        return Optional.of(new Advice(
                rowByRow && rightScatters ? Tone.DANGER : Tone.WARNING,
                "The join of %s with %s crosses shards".formatted(names(left), names(right)),
                why(links) + " " + how,
                remedies(links)));
    }

    private String names(List<TableUse> uses) {
        return uses.stream().map(shape::name).collect(Collectors.joining(" and "));
    }

    private static List<Link> links(List<TableUse> left, List<TableUse> right) {
        List<Link> links = new ArrayList<>();
        for (TableUse from : left) {
            for (TableUse to : right) {
                Stream.concat(from.conditions().stream(), to.conditions().stream())
                        .distinct()
                        .forEach(condition -> link(from, to, condition)
                                .or(() -> link(to, from, condition).map(Link::reversed))
                                .ifPresent(links::add));
            }
        }
        return links;
    }

    private static Optional<Link> link(TableUse from, TableUse to, Expression condition) {
        return condition instanceof Binary(Operator operator, Column left, Column right)
                        && operator == Operator.EQUAL
                        && !from.equals(to)
                        && from.owns(left)
                        && to.owns(right)
                ? Optional.of(new Link(from, left.name(), to, right.name()))
                : Optional.empty();
    }

    private String why(List<Link> links) {
        if (links.isEmpty()) {
            return "The shards can join only where a condition makes the two sharding keys equal.";
        }
        TableUse from = links.getFirst().from();
        TableUse to = links.getFirst().to();
        if (!from.table().keyspace().name().equals(to.table().keyspace().name())) {
            return "%s is in the keyspace %s, and %s in %s."
                    .formatted(
                            shape.name(from),
                            from.table().keyspace(),
                            shape.name(to),
                            to.table().keyspace());
        }
        String matches = "It matches " + links.stream().map(Link::text).collect(Collectors.joining(" and "));
        return !from.sharded() || !to.sharded()
                ? matches + "."
                : "%s, while %s is spread by %s and %s by %s."
                        .formatted(matches, shape.name(from), from.shardingKey(), shape.name(to), to.shardingKey());
    }

    private List<Remedy> remedies(List<Link> links) {
        Optional<PlanNode> before = whatIf.unchanged();
        List<Remedy> remedies = new ArrayList<>();
        for (Link link : links) {
            if (before.isPresent()
                    && !together(before, link)
                    && link.from().sharded()
                    && link.to().sharded()) {
                equalKeys(link).ifPresent(remedies::add);
                for (Link direction : List.of(link, link.reversed())) {
                    referenceTable(direction).ifPresent(remedies::add);
                    otherKey(direction).ifPresent(remedies::add);
                }
            }
        }
        return remedies.stream().distinct().toList();
    }

    private boolean together(Optional<PlanNode> plan, Link link) {
        return plan.stream()
                .flatMap(PlanNode::routes)
                .anyMatch(route -> shape.usesIn(route).containsAll(List.of(link.from(), link.to())));
    }

    /** Only where both keys have a name such as customer_id. Two tables' own ids are unrelated. */
    private Optional<Remedy> equalKeys(Link link) {
        String key = link.from().table().primaryVindex().columns().getFirst();
        if (!link.to().isShardedBy(key)
                || link.from().isUnique(key)
                || link.to().isUnique(key)
                || link.from().table().equals(link.to().table())) {
            return Optional.empty();
        }
        Expression condition =
                Expressions.equal(link.from().column(key), link.to().column(key));
        String text = new Link(link.from(), key, link.to(), key).text();
        return together(whatIf.withCondition(link.to(), condition), link)
                ? Optional.of(new Remedy(
                        "If matching rows always have the same %s, add %s to the join, and each shard joins its own rows."
                                .formatted(key, text),
                        text))
                : Optional.empty();
    }

    /** For the side that is looked up by a unique key, as a table of codes or products is. */
    private Optional<Remedy> referenceTable(Link link) {
        Table table = link.to().table();
        if (!link.to().isUnique(link.toColumn()) || table.equals(link.from().table())) {
            return Optional.empty();
        }
        Vschema.Table reference =
                Vschema.Table.newBuilder().setType("reference").build();
        return together(
                        whatIf.withVSchema(table.keyspace(), vschema -> vschema.putTables(table.name(), reference)),
                        link)
                ? Optional.of(new Remedy(
                        "If %s is small and seldom written, make it a reference table. Each shard then has a copy to join with."
                                .formatted(table.name()),
                        ""))
                : Optional.empty();
    }

    private Optional<Remedy> otherKey(Link link) {
        Table table = link.from().table();
        if (!link.to().isShardedBy(link.toColumn()) || table.equals(link.to().table())) {
            return Optional.empty();
        }
        String vindex = link.to().table().primaryVindex().vindex().name();
        Vschema.ColumnVindex.Builder key =
                Vschema.ColumnVindex.newBuilder().setName(vindex).setColumn(link.fromColumn());
        Optional<PlanNode> plan = whatIf.withVSchema(
                table.keyspace(),
                vschema -> vschema.putTables(
                        table.name(),
                        vschema.getTablesOrThrow(table.name()).toBuilder()
                                .setColumnVindexes(0, key)
                                .build()));
        return together(plan, link)
                ? Optional.of(new Remedy(
                        "Spreading %s by %s with the vindex %s would put matching rows on one shard. That moves its rows, and changes how its other queries route."
                                .formatted(table.name(), link.fromColumn(), vindex),
                        ""))
                : Optional.empty();
    }
}
