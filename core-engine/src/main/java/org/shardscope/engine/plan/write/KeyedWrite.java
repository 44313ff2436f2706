package org.shardscope.engine.plan.write;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.plan.context.PlanDescription;
import org.shardscope.engine.plan.read.ReadPlan;
import org.shardscope.engine.plan.route.Routing;
import org.shardscope.engine.sql.Assignment;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Printer;

/**
 * An UPDATE or DELETE that first reads and locks its rows, and then writes them by key.
 *
 * @param routing set if the input is one route over one table, which Vitess shows as the write's own query
 * @param joined whether the input may give a row more than once, or give NULLs in the place of one
 * @param safe whether sql_safe_updates allows it
 * @param quota how many rows it may change, where that is fewer than the input gives
 */
public record KeyedWrite(
        ReadPlan input, @Nullable Routing routing, boolean joined, boolean safe, long quota, List<Change> changes)
        implements WritePlan {

    /**
     * What happens to one table.
     *
     * @param columns the table's columns in the input, starting at {@code offset}
     * @param assignments none for a DELETE; their arguments are named by positions in the input
     */
    public record Change(
            WrittenTable target, List<Column> columns, int offset, List<Assignment> assignments, boolean ignore) {

        public WriteVerb verb() {
            return assignments.isEmpty() ? WriteVerb.DELETE : WriteVerb.UPDATE;
        }

        /** Whether an assignment has a part that passes the test. */
        public boolean assigns(Predicate<Expression> test) {
            return assignments.stream().anyMatch(set -> Expressions.contains(set.value(), test));
        }

        public boolean changesIdentity() {
            return !Collections.disjoint(target.identity(), target.changedBy(assignments));
        }

        /** The statement up to its WHERE, for a table of this name. */
        public String sql(String table, List<Assignment> bound) {
            String modifier = ignore ? "ignore " : "";
            if (bound.isEmpty()) {
                return "delete " + modifier + "from " + Printer.identifier(table);
            }
            return bound.stream()
                    .map(set -> Printer.identifier(set.column().name()) + " = " + Printer.print(set.value()))
                    .collect(Collectors.joining(", ", "update " + modifier + Printer.identifier(table) + " set ", ""));
        }

        private PlanDescription describe(PlanDescription routed) {
            String keys = target.identity().stream().map(Column::name).collect(Collectors.joining(", ", "(", ")"));
            return routed.with("Query", sql(target.table().name(), assignments) + " where " + keys + " in ::dml_vals")
                    .with("ChangedVindexValues", changedLookups());
        }

        /** The names of the lookup vindexes whose entries change too. */
        public List<String> changedLookups() {
            Set<Column> changed = target.changedBy(assignments);
            return target.table().ownedVindexes().stream()
                    .filter(vindex -> assignments.isEmpty() || WrittenTable.anyOf(vindex.columns(), changed))
                    .map(vindex -> vindex.vindex().name())
                    .toList();
        }

        private PlanDescription byKey() {
            Table table = target.table();
            PlanDescription node = verb().node().keyspace(table.keyspace());
            return table.kind() == Table.Kind.ORDINARY
                    ? node.variant("IN")
                            .with("Vindex", table.primaryVindex().vindex().name())
                    : node.variant(FixedWrite.variant(verb(), table));
        }
    }

    @Override
    public List<ReadPlan> reads() {
        return routing == null ? List.of(input) : List.of();
    }

    @Override
    public PlanDescription describe() {
        if (routing != null) {
            Change change = changes.getFirst();
            String read = change.columns().stream().map(Column::name).collect(Collectors.joining(", "));
            return change.describe(routing.describe(change.verb().node()))
                    .with(
                            "OwnedVindexQuery",
                            "select %s from %s where ... for update"
                                    .formatted(read, change.target().table().name()));
        }
        PlanDescription node = PlanDescription.of("DMLWithInput").input(input.describe());
        for (Change change : changes) {
            node = node.input(change.describe(change.byKey()));
        }
        return node;
    }
}
