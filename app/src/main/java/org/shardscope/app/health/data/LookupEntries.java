package org.shardscope.app.health.data;

import static java.util.stream.Collectors.joining;
import static org.shardscope.app.health.check.Severity.CRITICAL;
import static org.shardscope.client.sql.SqlSession.quoteName;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.client.ClusterException;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.Column;

/** Each row of a lookup's owner needs an entry that leads to it. */
public final class LookupEntries extends DataCheck {
    public LookupEntries(ScanJob job) {
        super("lookup-entries", "Missing and stale lookup entries", Applies.TO_CLUSTERS, job);
    }

    @Override
    void inspect(Table table, ShardReader reader, CheckOutcome outcome) {
        OwnedLookup.each(table, reader, outcome, lookup -> {
            Counterparts entries =
                    new Counterparts(reader, lookup.table(), lookup.table().shards(), lookup.entryColumns());
            List<Counterparts.Need> unmet = entries.missing(
                    table,
                    table.shards(),
                    Stream.concat(lookup.columns().stream(), MisplacedRows.shardingKey(table).stream())
                            .toList(),
                    row -> lookup.entryFor(row).map(cells -> entries.need(row, cells)));
            if (!unmet.isEmpty()) {
                report(lookup, entries, unmet, reader, outcome);
            }
        });
    }

    private static void report(
            OwnedLookup lookup,
            Counterparts entries,
            List<Counterparts.Need> unmet,
            ShardReader reader,
            CheckOutcome outcome)
            throws ClusterException {
        Repair repair = new Repair(reader, lookup.table());
        String name = quoteName(lookup.table().name());
        List<Column> columns = lookup.entryColumns();
        List<String> evidence = new ArrayList<>();
        int stale = 0;
        for (Counterparts.Need need : unmet) {
            Optional<ShardRow> other = Optional.empty();
            for (ShardId shard : lookup.vindex().unique() ? lookup.table().shards() : List.<ShardId>of()) {
                other = other.isPresent()
                        ? other
                        : reader.find(
                                shard,
                                lookup.table(),
                                columns,
                                entries.condition(need, lookup.from().size()));
            }
            stale += other.isPresent() ? 1 : 0;
            evidence.add(need.row() + (other.isPresent() ? ": its entry leads elsewhere" : ": no entry"));
            if (other.isEmpty()) {
                repair.runRouted("INSERT IGNORE INTO %s (%s) VALUES (%s);"
                        .formatted(
                                name,
                                columns.stream().map(CellSql::name).collect(joining(", ")),
                                IntStream.range(0, columns.size())
                                        .mapToObj(i -> CellSql.literal(
                                                columns.get(i), need.cells().get(i)))
                                        .collect(joining(", "))));
            } else if (isShared(lookup, need.row(), reader)) {
                repair.remark("Another row has the value of " + need.row() + ". Settle that duplicate first.");
            } else {
                repair.run(
                        other.get().shard(),
                        "UPDATE %s SET %s WHERE %s;"
                                .formatted(
                                        name,
                                        CellSql.equal(lookup.to(), need.cells().getLast()),
                                        other.get().condition()));
            }
        }
        outcome.found(
                        CRITICAL,
                        lookup.subject(),
                        "%s that %s does not lead to: %d missing, %d stale."
                                .formatted(count(unmet, "row"), lookup.table(), unmet.size() - stale, stale))
                .causing("A query by the lookup's column misses such a row"
                        + (lookup.vindex().unique() ? ", and its value can be inserted again." : "."))
                .shownBy(examples(evidence, line -> line))
                .fixedBy(repair.draft(
                        "Give each row its entry. No row of " + lookup.owner().name() + " is changed."));
    }

    private static boolean isShared(OwnedLookup lookup, ShardRow row, ShardReader reader) throws ClusterException {
        for (ShardId shard : lookup.owner().shards()) {
            String others = row.condition(lookup.columns())
                    + (shard.equals(row.shard()) ? " AND NOT (" + row.condition() + ")" : "");
            if (reader.find(shard, lookup.owner(), lookup.columns(), others).isPresent()) {
                return true;
            }
        }
        return false;
    }
}
