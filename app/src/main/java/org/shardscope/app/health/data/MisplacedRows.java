package org.shardscope.app.health.data;

import static java.util.Objects.requireNonNull;
import static org.shardscope.app.health.check.Severity.CRITICAL;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.Fix;
import org.shardscope.client.ClusterException;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.vindex.ComputedVindex;

/** Each row must lie on the shard that its vindex gives. */
public final class MisplacedRows extends DataCheck {
    public MisplacedRows(ScanJob job) {
        super("misplaced-rows", "Rows on the wrong shard", Applies.TO_CLUSTERS, job);
    }

    @Override
    void inspect(Table table, ShardReader reader, CheckOutcome outcome) throws ClusterException {
        List<ShardId> shards = new ArrayList<>(table.keyspace().shards());
        if (shards.size() == 1 || (table.kind() != Table.Kind.ORDINARY && table.kind() != Table.Kind.PINNED)) {
            return;
        }
        if (table.kind() == Table.Kind.PINNED) {
            shards.removeAll(table.shards());
        }
        Suspects<ShardRow> suspects = new Suspects<>(reader, List.of(table), reader::stillThere);
        reader.scan(
                table,
                shards,
                table.kind() == Table.Kind.PINNED ? table.columns().subList(0, 1) : shardingKey(table),
                rows -> suspects.add(rows.stream().filter(row -> !isAtHome(row)).toList()));
        List<ShardRow> strays = suspects.confirmed();
        if (!strays.isEmpty()) {
            outcome.found(CRITICAL, table.toString(), count(strays, "row") + " on the wrong shard.")
                    .causing(
                            "The vindex gives another shard, so a query by the sharding key misses such a row, and its key can be inserted again. A reshard can drop it.")
                    .shownBy(examples(
                            strays,
                            row -> row
                                    + home(row)
                                            .map(home -> ", belongs on " + home.name())
                                            .orElse(", belongs on no shard")))
                    .fixedBy(move(table, strays, reader));
        }
    }

    /** Refuses one whose keyspace ids cannot be worked out from what is stored. */
    static List<Column> shardingKey(Table table) throws ClusterException {
        if (!isPlaceable(table)) {
            throw new ClusterException(
                    "The keyspace ids of " + table + " cannot be worked out from what its rows store.");
        }
        return columns(table, table.primaryVindex().columns());
    }

    /** A sharding key of these types is not stored as it was hashed. */
    static boolean isPlaceable(Table table) {
        return table.kind() == Table.Kind.ORDINARY
                && table.primaryVindex().vindex() instanceof ComputedVindex
                && columns(table, table.primaryVindex().columns()).stream()
                        .noneMatch(column ->
                                Set.of("timestamp", "float", "double", "bit").contains(column.dataType()));
    }

    static boolean isAtHome(ShardRow row) {
        return home(row).equals(Optional.of(row.shard()));
    }

    private static Optional<ShardId> home(ShardRow row) {
        return row.table().kind() == Table.Kind.PINNED
                ? Optional.of(row.table().shards().getFirst())
                : row.keyspaceId().map(row.table().keyspace()::shardFor);
    }

    /** Each copy is committed before its original goes, so a failure at any point loses nothing. */
    private static Fix move(Table table, List<ShardRow> strays, ShardReader reader) throws ClusterException {
        boolean keyless = reader.key(table).isEmpty();
        if (keyless || reader.hasTriggers(table)) {
            return new Fix.Manual("Copy each row to its shard and delete it where it is. No SQL is drafted, as "
                    + (keyless ? "no key tells its rows apart." : "that fires the table's triggers."));
        }
        boolean related = !requireNonNull(table.schema()).foreignKeys().isEmpty()
                || reader.schema().tables().stream()
                        .flatMap(child -> requireNonNull(child.schema()).foreignKeys().stream())
                        .anyMatch(key -> key.parentTable().equals(table.name()));
        Repair repair = new Repair(reader, table);
        if (related) {
            repair.remark("So that no delete cascades. Set it back if the script stops early.");
            repair.runRouted("SET foreign_key_checks = 0;");
        }
        for (ShardRow stray : strays) {
            if (!repair.isFull()
                    && reader.findWhole(stray.shard(), table, stray.condition()).orElse(null)
                            instanceof ShardRow whole) {
                repair.admit(whole);
                Optional<ShardId> home = home(stray);
                Optional<ShardRow> twin = home.isEmpty()
                        ? Optional.empty()
                        : reader.findWhole(home.get(), table, stray.condition(reader.key(table)));
                if (home.isEmpty()
                        || twin.filter(other -> !other.condition().equals(whole.condition()))
                                .isPresent()) {
                    repair.remark(stray
                            + (home.isEmpty()
                                    ? " has no shard."
                                    : " differs from the row with its key on "
                                            + home.get().name() + ".")
                            + " To drop it:");
                    repair.offer(stray.shard(), whole.delete());
                } else {
                    if (twin.isEmpty()) {
                        repair.run(home.get(), whole.insert(table));
                    }
                    repair.run(stray.shard(), whole.delete());
                }
            }
        }
        if (related) {
            repair.runRouted("SET foreign_key_checks = 1;");
        }
        return repair.draft(
                "Copy each row to its shard, then delete the original if it is unchanged. Run this soon, and stop at the first error.");
    }
}
