package org.shardscope.app.health.data;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.shardscope.app.health.check.Severity.CRITICAL;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.sql.TableKey;

/** A unique key must hold across shards, under its collation. One pass fingerprints all keys; a second fetches those that repeat. */
public final class DuplicateKeys extends DataCheck {
    private static final int MOST_REPEATS = 20_000;

    private record Unique(TableKey key, List<Column> columns, KeyEquality equality) {
        Optional<ByteBuffer> of(ShardRow row) {
            return row.cells(columns).map(equality::of);
        }
    }

    public DuplicateKeys(ScanJob job) {
        super("duplicate-keys", "Duplicates across shards", Applies.TO_CLUSTERS, job);
    }

    @Override
    void inspect(Table table, ShardReader reader, CheckOutcome outcome) throws ClusterException {
        List<Unique> keys = new ArrayList<>();
        for (TableKey key : requireNonNull(table.schema()).keys()) {
            if (table.kind() == Table.Kind.ORDINARY && table.shards().size() > 1 && key.unique()) {
                outcome.attempt(table + " " + key.name(), () -> keys.add(unique(table, key, reader)));
            }
        }
        if (keys.isEmpty()) {
            return;
        }
        List<Column> columns = Stream.concat(
                        keys.stream().flatMap(key -> key.columns().stream()),
                        MisplacedRows.isPlaceable(table) ? MisplacedRows.shardingKey(table).stream() : Stream.empty())
                .toList();
        Map<Unique, Map<ByteBuffer, List<ShardRow>>> alike = new LinkedHashMap<>();
        try (Fingerprints prints = new Fingerprints()) {
            reader.scan(
                    table,
                    table.shards(),
                    columns,
                    rows -> eachKey(rows, keys, (index, value, _) -> prints.add(prints.of(index, value))));
            Set<Long> repeated = prints.repeated(MOST_REPEATS);
            if (repeated.size() == MOST_REPEATS && keys.size() > 1) {
                outcome.notChecked(
                        table.toString(), "So many values repeat that a key with few duplicates may have been missed.");
            }
            if (!repeated.isEmpty()) {
                reader.scan(
                        table,
                        table.shards(),
                        columns,
                        rows -> eachKey(rows, keys, (index, value, row) -> {
                            if (repeated.contains(prints.of(index, value))) {
                                alike.computeIfAbsent(keys.get(index), _ -> new LinkedHashMap<>())
                                        .computeIfAbsent(value, _ -> new ArrayList<>())
                                        .add(row);
                            }
                        }));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        for (var key : alike.entrySet()) {
            Suspects<List<ShardRow>> suspects = new Suspects<>(reader, List.of(table), groups -> {
                Set<ShardRow> there = Set.copyOf(
                        reader.stillThere(groups.stream().flatMap(List::stream).toList()));
                return acrossShards(groups.stream()
                        .map(group -> group.stream().filter(there::contains).toList()));
            });
            var _ = suspects.add(acrossShards(key.getValue().values().stream()));
            report(table, key.getKey().key(), suspects.confirmed(), reader, outcome);
        }
    }

    private static Unique unique(Table table, TableKey key, ShardReader reader) throws ClusterException {
        if (key.columns().contains("")) {
            throw new ClusterException("The key is on an expression, whose collation is not known.");
        }
        List<Column> columns = columns(table, key.columns());
        return new Unique(
                key,
                columns,
                new KeyEquality(
                        reader,
                        table,
                        columns,
                        key.parts().stream().map(TableKey.Part::prefix).toList()));
    }

    private interface KeySink {
        void take(int index, ByteBuffer value, ShardRow row) throws IOException;
    }

    private static boolean eachKey(List<ShardRow> rows, List<Unique> keys, KeySink sink) throws ClusterException {
        try {
            for (ShardRow row : rows) {
                for (int i = 0; i < keys.size(); i++) {
                    if (keys.get(i).of(row).orElse(null) instanceof ByteBuffer value) {
                        sink.take(i, value, row);
                    }
                }
            }
            return true;
        } catch (IOException e) {
            throw new ClusterException("The temporary folder cannot take the fingerprints. " + Words.reason(e), e);
        }
    }

    private static List<List<ShardRow>> acrossShards(Stream<List<ShardRow>> groups) {
        return groups.filter(
                        group -> group.stream().map(ShardRow::shard).distinct().count() > 1)
                .toList();
    }

    private static void report(
            Table table, TableKey key, List<List<ShardRow>> groups, ShardReader reader, CheckOutcome outcome)
            throws ClusterException {
        if (groups.isEmpty()) {
            return;
        }
        List<Column> shown = Stream.concat(reader.key(table).stream(), columns(table, key.columns()).stream())
                .toList();
        Repair repair = new Repair(reader, table);
        for (List<ShardRow> group : groups) {
            // A row that queries by its sharding key cannot reach is never the one to keep.
            ShardRow kept = group.stream()
                    .filter(row -> MisplacedRows.isPlaceable(table) && MisplacedRows.isAtHome(row))
                    .findFirst()
                    .orElse(group.getFirst());
            repair.remark("This keeps " + kept.shownBy(shown) + ":");
            group.stream()
                    .filter(row -> !row.shard().equals(kept.shard()))
                    .forEach(row -> repair.offer(row.shard(), row.delete()));
        }
        outcome.found(
                        CRITICAL,
                        table + " " + key.name(),
                        count(groups, "value") + " of this unique key on more than one shard.")
                .causing(
                        "A query that expects one row gets several. A reshard that brings them together stops on the duplicate.")
                .shownBy(examples(
                        groups,
                        group -> group.stream().map(row -> row.shownBy(shown)).collect(joining("; "))))
                .fixedBy(repair.draft(
                        "Decide which row keeps each value, and change or delete the others. A delete here cascades only on its shard, and leaves lookup entries behind. "
                                + Repair.CHOOSE));
    }
}
