package org.shardscope.app.health.data;

import static java.util.stream.Collectors.joining;
import static org.shardscope.app.health.check.Severity.NOTE;
import static org.shardscope.app.health.check.Severity.WARNING;
import static org.shardscope.client.sql.SqlSession.quoteName;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterSchema;
import org.shardscope.client.ClusterException;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.vindex.KeyspaceId;
import org.shardscope.engine.catalog.vindex.LookupVindex;

/** An entry that leads to no row. That of a unique lookup whose value another row has is stale, and {@link LookupEntries}'s to find. */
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
            if (!lookup.vindex().unique()) {
                owners.byKeyspaceId();
            }
            List<ShardRow> orphans = owners
                    .missing(
                            lookup.table(),
                            lookup.table().shards(),
                            lookup.entryColumns(),
                            entry -> need(lookup, entry))
                    .stream()
                    .map(Counterparts.Need::row)
                    .toList();
            if (owners.wasCrowded()) {
                outcome.notChecked(
                        lookup.subject(),
                        "The entries of a value that thousands of a shard's rows have were not told apart.");
            }
            if (!orphans.isEmpty()) {
                report(lookup, orphans, reader, outcome);
            }
        });
    }

    private static Optional<Counterparts.Need> need(OwnedLookup lookup, ShardRow entry) {
        Optional<KeyspaceId> id = Optional.ofNullable(entry.cell(lookup.to())).map(lookup.vindex()::readTarget);
        return entry.cells(lookup.from())
                .map(cells -> new Counterparts.Need(
                        entry,
                        cells,
                        id.map(lookup.owner().keyspace()::shardFor).stream().toList(),
                        id.filter(_ -> !lookup.vindex().unique())));
    }

    private static void report(OwnedLookup lookup, List<ShardRow> orphans, ShardReader reader, CheckOutcome outcome) {
        LookupVindex vindex = lookup.vindex();
        boolean local = reader.facts().client().capabilities().managesServers();
        boolean autocommit = Stream.of("autocommit", "multi_shard_autocommit")
                .map(vindex.params()::get)
                .anyMatch("true"::equals);
        // Vitess leaves such entries by design, and takes one over when a row needs it.
        boolean takenOver = vindex.type().startsWith("consistent") || (autocommit && !vindex.unique());
        Repair repair = new Repair(reader, lookup.table());
        String advice = "Delete them soon, before their rows are put back by hand.";
        if (local) {
            repair.runRouted(orphans.stream()
                    .map(ShardRow::condition)
                    .collect(joining(
                            ")\n  OR (",
                            "DELETE FROM " + quoteName(lookup.table().name()) + " WHERE (",
                            ");")));
            advice = "Delete them through the gateway, which puts back any that a row needs by then.";
        } else if (takenOver || autocommit) {
            orphans.forEach(entry -> repair.offer(entry.shard(), entry.delete()));
            advice =
                    "Delete them only while nothing writes these values, as a row that is not committed yet may need its entry. "
                            + Repair.CHOOSE;
        } else {
            // No row can come to need an entry that blocks it.
            orphans.forEach(entry -> repair.run(entry.shard(), entry.delete()));
        }
        String cause = local
                ? "The local gateway leaves no such entry, so something has changed rows on a shard, past the lookup. "
                : "";
        outcome.found(
                        takenOver && !local ? NOTE : WARNING,
                        lookup.subject(),
                        count(orphans, "row") + " of " + lookup.table() + " that no row of the owner has a use for.")
                .causing(cause
                        + (takenOver
                                ? "They take room. No query gets a wrong answer."
                                : "On Vitess, inserting a row that needs such an entry fails as a duplicate."))
                .shownBy(examples(orphans, ShardRow::toString))
                .fixedBy(repair.draft(advice));
    }
}
