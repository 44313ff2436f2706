package org.shardscope.engine.control.workflow.copy;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.collations.Collations;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;
import org.shardscope.engine.wire.ServerConnection;

/** Compares one table row by row, between snapshots of its sources and its targets that should be equal. */
public final class TableDiff {
    private static final int MAX_SAMPLES = 10;

    /** A row on which the sides differ. The side that lacks it has no cells. */
    public record Sample(Map<String, String> source, Map<String, String> target) {}

    /** What one target shard has shown so far. */
    public record Tally(long matching, long mismatched, long onlyInSource, long onlyInTarget, List<Sample> samples) {
        public static final Tally NONE = new Tally(0, 0, 0, 0, List.of());

        public long compared() {
            return matching + mismatched + onlyInSource + onlyInTarget;
        }

        private Tally plus(long same, long different, long missing, long extra) {
            return new Tally(
                    matching + same, mismatched + different, onlyInSource + missing, onlyInTarget + extra, samples);
        }

        private Tally with(Supplier<Sample> sample) {
            return samples.size() >= MAX_SAMPLES
                    ? this
                    : new Tally(
                            matching,
                            mismatched,
                            onlyInSource,
                            onlyInTarget,
                            Stream.concat(samples.stream(), Stream.of(sample.get()))
                                    .toList());
        }
    }

    private final RoutedCopy table;
    private final CopiedRowLayout layout;
    private final PrimaryConnections sources;
    private final PrimaryConnections targets;
    private final Map<ShardId, Tally> tallies = new LinkedHashMap<>();

    private TableDiff(RoutedCopy table, PrimaryConnections sources, PrimaryConnections targets) {
        this.table = table;
        this.layout = table.layout();
        this.sources = sources;
        this.targets = targets;
        table.targets().forEach(place -> tallies.put(place.shard(), Tally.NONE));
    }

    /** Opens snapshots on these connections, while writes go on, and returns a comparison for each of the flow's tables. */
    public static List<TableDiff> open(
            CopyFlow flow, PrimaryConnections sources, PrimaryConnections targets, Duration limit) {
        return flow.openSnapshots(sources, targets, limit).stream()
                .map(table -> new TableDiff((RoutedCopy) table, sources, targets))
                .toList();
    }

    public String name() {
        return table.name();
    }

    /** The rows that each target has. */
    public Map<ShardId, Long> targetRows() {
        return table.targets().stream()
                .collect(Collectors.toMap(
                        Definitions.Located::shard, place -> shapeOn(place).count(targets.to(place.shard()))));
    }

    /** Compares the table. {@code afterChunk} is told the tallies so far, and may wait. */
    public Map<ShardId, Tally> run(Consumer<Map<ShardId, Tally>> afterChunk) {
        for (ShardId shard : table.sourceShards()) {
            walk(table.source(), sources.to(shard), keys -> {
                compare(shard, layout.key().matching(keys));
                afterChunk.accept(tallies);
            });
        }
        Map<ShardId, Long> counts = targetRows();
        for (Definitions.Located place : table.targets()) {
            Tally tally = requireNonNull(tallies.get(place.shard()));
            if (counts.getOrDefault(place.shard(), 0L) > tally.matching() + tally.mismatched()) {
                walk(TableShape.read(targets.to(place.shard()), place.table()), targets.to(place.shard()), keys -> {
                    findExtras(place, layout.key().matching(keys));
                    afterChunk.accept(tallies);
                });
            }
        }
        return tallies;
    }

    private TableShape shapeOn(Definitions.Located place) {
        return new TableShape(
                place.table(), table.source().fields(), table.source().indexes());
    }

    private static void walk(TableShape shape, ServerConnection server, Consumer<List<Key>> action) {
        TableShape.Chunk chunk = shape.nextKeys(server, shape.identity(), List.of(), DirtyRows.KEYS_PER_SYNC);
        while (!chunk.keys().isEmpty()) {
            action.accept(chunk.keys());
            chunk = shape.nextKeys(server, shape.identity(), chunk.last(), DirtyRows.KEYS_PER_SYNC);
        }
    }

    private void compare(ShardId source, String wanted) {
        Map<ShardId, Map<Key, String>> expected = digestsByTarget(source, wanted);
        for (Definitions.Located place : table.targets()) {
            Map<Key, String> found = digests(place, wanted);
            expected.getOrDefault(place.shard(), Map.of()).forEach((key, digest) -> {
                String copy = found.get(key);
                tallies.computeIfPresent(
                        place.shard(),
                        (_, tally) -> digest.equals(copy)
                                ? tally.plus(1, 0, 0, 0)
                                : tally.plus(0, copy == null ? 0 : 1, copy == null ? 1 : 0, 0)
                                        .with(() -> new Sample(
                                                display(
                                                        sources.to(source),
                                                        table.source().name(),
                                                        key),
                                                copy == null
                                                        ? Map.of()
                                                        : display(targets.to(place.shard()), place.table(), key))));
            });
        }
    }

    private void findExtras(Definitions.Located place, String wanted) {
        Set<Key> extras = new HashSet<>(digests(place, wanted).keySet());
        for (ShardId source : table.sourceShards()) {
            extras.removeAll(digestsByTarget(source, wanted)
                    .getOrDefault(place.shard(), Map.of())
                    .keySet());
        }
        for (Key key : extras) {
            tallies.computeIfPresent(
                    place.shard(),
                    (_, tally) -> tally.plus(0, 0, 0, 1)
                            .with(() -> new Sample(Map.of(), display(targets.to(place.shard()), place.table(), key))));
        }
    }

    private Map<ShardId, Map<Key, String>> digestsByTarget(ShardId source, String wanted) {
        Map<ShardId, Map<Key, String>> digests = new HashMap<>();
        RowStream rows = layout.select(sources.to(source), table.source().name(), wanted);
        for (Row row = rows.next(); row != null; row = rows.next()) {
            for (ShardId shard : table.shardsFor(row)) {
                digests.computeIfAbsent(shard, _ -> new HashMap<>()).put(layout.keyOf(row), layout.digest(row));
            }
        }
        return digests;
    }

    private Map<Key, String> digests(Definitions.Located place, String wanted) {
        Map<Key, String> digests = new HashMap<>();
        RowStream rows = layout.select(targets.to(place.shard()), place.table(), wanted);
        for (Row row = rows.next(); row != null; row = rows.next()) {
            digests.put(layout.keyOf(row), layout.digest(row));
        }
        return digests;
    }

    private Map<String, String> display(ServerConnection server, TableName from, Key key) {
        Row row = layout.select(server, from, layout.key().matching(List.of(key)))
                .toList()
                .getFirst();
        return layout.display(row, Collations.of(server.kind()));
    }
}
