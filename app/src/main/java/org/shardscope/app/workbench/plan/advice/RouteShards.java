package org.shardscope.app.workbench.plan.advice;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.shardscope.app.sqltext.Placeholders;
import org.shardscope.client.plan.PlanNode;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.literal.ColumnValues;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.ComputedVindex;
import org.shardscope.engine.catalog.vindex.KeyspaceId;
import org.shardscope.engine.catalog.vindex.VindexValue;
import org.shardscope.engine.plan.usage.TableUse;
import org.shardscope.engine.sql.Expression.Literal;

/**
 * Names the shards of Vitess's routes. Its plans hold variables in place of the statement's values, so this finds the
 * values again, wherever just one condition can have given them.
 */
final class RouteShards {
    private final PlannedTables shape;
    private final Set<String> setAtRunTime;

    private RouteShards(PlannedTables shape, PlanNode root) {
        this.shape = shape;
        setAtRunTime = root.runTimeVariables();
    }

    static PlanNode named(PlanNode root, PlannedTables shape) {
        return new RouteShards(shape, root).rewrite(root);
    }

    private PlanNode rewrite(PlanNode node) {
        PlanNode rewritten =
                node.withInputs(node.inputs().stream().map(this::rewrite).toList());
        return node.target()
                .filter(target -> target.namedShards().isEmpty())
                .map(target ->
                        rewritten.withTarget(new PlanNode.Target(target.keyspace(), target.sharded(), shards(node))))
                .orElse(rewritten);
    }

    private Optional<List<String>> shards(PlanNode route) {
        if (!Set.of("EqualUnique", "IN").contains(route.variant())
                || Placeholders.names(route.property("Values")).stream()
                        .anyMatch(name -> setAtRunTime.contains(name) || name.matches("(__|dml_|fkc_).*"))) {
            return Optional.empty();
        }
        List<Optional<List<String>>> candidates = new ArrayList<>();
        for (TableUse use : shape.usesIn(route)) {
            for (ColumnVindex vindex : use.table().vindexes()) {
                if (vindex.vindex().name().equals(route.property("Vindex"))) {
                    use.filters().stream()
                            .filter(filter -> vindex.indexOf(filter.column()) >= 0)
                            .forEach(filter -> candidates.add(shards(use, vindex, filter)));
                }
            }
        }
        return candidates.stream().distinct().count() == 1 ? candidates.getFirst() : Optional.empty();
    }

    /** Vitess hashes a value as it is written, so only those count that the column would store in the same form. */
    private static Optional<List<String>> shards(TableUse use, ColumnVindex vindex, TableUse.Filter filter) {
        if (!(vindex.vindex() instanceof ComputedVindex computed) || computed.columnCount() > 1) {
            return Optional.empty();
        }
        List<ShardId> reached = new ArrayList<>();
        for (Literal literal : filter.values()) {
            VindexValue value = literal.kind() == Literal.Kind.INTEGER || literal.kind() == Literal.Kind.STRING
                    ? ColumnValues.of(use.table().column(filter.column())).stored(literal)
                    : null;
            KeyspaceId id = value == null
                            || !value.toString().equals(literal.value())
                            || (literal.kind() == Literal.Kind.STRING
                                    && literal.value().startsWith("-"))
                    ? null
                    : computed.map(List.of(value));
            if (id == null) {
                return Optional.empty();
            }
            reached.add(use.table().keyspace().shardFor(id));
        }
        return Optional.of(use.table().shards().stream()
                .filter(reached::contains)
                .map(ShardId::name)
                .toList());
    }
}
