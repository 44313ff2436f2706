package org.shardscope.app.health.data;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.shardscope.app.health.check.Severity.WARNING;
import static org.shardscope.client.sql.SqlSession.quoteName;

import java.util.List;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.client.ClusterException;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.sql.ForeignKey;

/** Each foreign key must have its parent, on whatever shard. */
public final class OrphanedChildren extends DataCheck {
    public OrphanedChildren(ScanJob job) {
        super("orphaned-children", "Children with no parent", Applies.EVERYWHERE, job);
    }

    @Override
    void inspect(Table table, ShardReader reader, CheckOutcome outcome) {
        for (ForeignKey key : requireNonNull(table.schema()).foreignKeys()) {
            outcome.attempt(table + " " + key.name(), () -> inspect(table, key, reader, outcome));
        }
    }

    private static void inspect(Table child, ForeignKey key, ShardReader reader, CheckOutcome outcome)
            throws ClusterException {
        Table parent = reader.catalog()
                .findTable(
                        key.parent().schema(),
                        key.parentTable(),
                        child.keyspace().name());
        List<Column> columns = columns(child, key.columns());
        Counterparts parents = new Counterparts(reader, parent, parent.shards(), columns(parent, key.parentColumns()));
        List<ShardRow> orphans = parents
                .missing(
                        child,
                        child.shards(),
                        columns,
                        row -> row.cells(columns).map(cells -> parents.need(row, cells)))
                .stream()
                .map(Counterparts.Need::row)
                .toList();
        if (orphans.isEmpty()) {
            return;
        }
        Repair repair = new Repair(reader, child);
        String clear = "UPDATE %s SET %s WHERE "
                .formatted(
                        quoteName(child.name()),
                        columns.stream()
                                .map(column -> CellSql.name(column) + " = NULL")
                                .collect(joining(", ")));
        boolean setsNull = key.onDelete() == ForeignKey.Action.SET_NULL;
        orphans.forEach(row -> repair.offer(row.shard(), setsNull ? clear + row.condition() + ";" : row.delete()));
        outcome.found(
                        WARNING,
                        child + " " + key.name(),
                        count(orphans, "row") + " whose parent in " + parent + " is gone.")
                .causing("Joins leave such a row out, and a restore that checks the key refuses it.")
                .shownBy(examples(orphans, ShardRow::toString))
                .fixedBy(repair.draft("Bring the parents back, or else "
                        + (setsNull ? "clear the references. " : "delete the children. ") + Repair.CHOOSE));
    }
}
