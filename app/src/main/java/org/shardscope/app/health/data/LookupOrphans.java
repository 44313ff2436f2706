package org.shardscope.app.health.data;

import static org.shardscope.app.health.check.Severity.NOTE;
import static org.shardscope.app.health.check.Severity.WARNING;

import java.util.List;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterSchema;
import org.shardscope.app.health.check.Fix;
import org.shardscope.client.ClusterException;
import org.shardscope.engine.catalog.Table;

/** An entry whose value no row has. Vitess's consistent lookups leave such entries by design. They take one over when needed, as the local gateway does with any. */
public final class LookupOrphans extends DataCheck {
    public LookupOrphans(ScanJob job) {
        super("lookup-orphans", "Orphaned lookup entries", Applies.TO_CLUSTERS, job);
    }

    @Override
    void inspect(Table table, ShardReader reader, CheckOutcome outcome) {
        OwnedLookup.each(table, reader, outcome, lookup -> {
            if (lookup.vindex().digestsValues()) {
                throw new ClusterException("Its entries hold digests, by which no row can be sought.");
            }
            if (lookup.columns().stream().noneMatch(column -> ClusterSchema.leadsIndex(table, column.name()))
                    && !reader.isSmall(table)) {
                throw new ClusterException("No index of " + table + " begins with the lookup's column.");
            }
            Counterparts owners = new Counterparts(reader, table, table.shards(), lookup.columns());
            List<ShardRow> orphans = owners
                    .missing(
                            lookup.table(),
                            lookup.table().shards(),
                            lookup.entryColumns(),
                            entry -> entry.cells(lookup.from())
                                    .map(cells -> new Counterparts.Need(
                                            entry,
                                            cells,
                                            entry.cell(lookup.to()) instanceof byte[] to
                                                    ? List.of(table.keyspace()
                                                            .shardFor(lookup.vindex()
                                                                    .readTarget(to)))
                                                    : List.of())))
                    .stream()
                    .map(Counterparts.Need::row)
                    .toList();
            if (!orphans.isEmpty()) {
                report(lookup, orphans, reader, outcome);
            }
        });
    }

    private static void report(OwnedLookup lookup, List<ShardRow> orphans, ShardReader reader, CheckOutcome outcome) {
        boolean blocking = lookup.vindex().unique()
                && !lookup.vindex().type().startsWith("consistent")
                && reader.facts().client().capabilities().hasVitessLimits();
        Repair repair = new Repair(reader, lookup.table());
        // No row can take the value of an entry that blocks it. Any other entry may be in use again by the time it is
        // deleted.
        orphans.forEach(
                entry -> repair.run(entry.shard(), blocking ? entry.delete() : Fix.Draft.comment(entry.delete())));
        outcome.found(
                        blocking ? WARNING : NOTE,
                        lookup.subject(),
                        count(orphans, "row") + " of " + lookup.table() + " with a value that no row of the owner has.")
                .causing(
                        blocking
                                ? "Inserting such a value fails as a duplicate."
                                : "They only take room. No query gets a wrong answer.")
                .shownBy(examples(orphans, ShardRow::toString))
                .fixedBy(repair.draft(
                        blocking
                                ? "Delete them."
                                : "Nothing needs doing. Delete them only while nothing writes these values, as a new row may take an entry over. "
                                        + Repair.CHOOSE));
    }
}
