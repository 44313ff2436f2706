package org.shardscope.app.health.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.ClusterException;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.VindexRouter;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.catalog.vindex.ComputedVindex;
import org.shardscope.engine.catalog.vindex.KeyspaceId;
import org.shardscope.engine.sql.Expression.Literal;

/** Finds the rows of one table that should have a counterpart in another, and have none. */
final class Counterparts {
    /** Under the thousand at which MariaDB turns a list into a subquery. */
    private static final int VALUES_AT_ONCE = 900;

    /**
     * The counterpart that a row needs.
     *
     * @param likely where it is sought at first
     * @param id the keyspace id that it must have, if they are sought {@link #byKeyspaceId}
     */
    record Need(ShardRow row, List<byte[]> cells, List<ShardId> likely, Optional<KeyspaceId> id) {
        Need(ShardRow row, List<byte[]> cells, List<ShardId> likely) {
            this(row, cells, likely, Optional.empty());
        }
    }

    private record Key(ByteBuffer cells, Optional<KeyspaceId> id) {}

    private final ShardReader reader;
    private final Table table;
    private final List<ShardId> shards;
    private final List<Column> columns;
    private final List<Column> searched;
    private final KeyEquality equality;
    private final @Nullable VindexRouter router;
    private List<Column> placing = List.of();
    private boolean crowded;

    /** A counterpart has the needed cells in these columns, on any of these shards. */
    Counterparts(ShardReader reader, Table table, List<ShardId> shards, List<Column> columns) throws ClusterException {
        reader.schema().requireSettled(table);
        this.reader = reader;
        this.table = table;
        this.shards = shards;
        this.columns = columns;
        searched = columns.stream().filter(column -> !column.isExpression()).toList();
        equality = new KeyEquality(reader, table, columns, Collections.nCopies(columns.size(), 0));
        router = table.kind() == Table.Kind.ORDINARY
                        && table.primaryVindex().vindex() instanceof ComputedVindex
                        && columns.containsAll(
                                DataCheck.columns(table, table.primaryVindex().columns()))
                ? new VindexRouter(table, table.primaryVindex())
                : null;
    }

    void byKeyspaceId() throws ClusterException {
        placing = MisplacedRows.shardingKey(table);
    }

    /** Whether some need passed as met only because more rows have its cells than can be looked through. */
    boolean wasCrowded() {
        return crowded;
    }

    Need need(ShardRow row, List<byte[]> cells) {
        if (router == null) {
            return new Need(row, cells, table.kind() == Table.Kind.REFERENCE ? shards.subList(0, 1) : shards);
        }
        return new Need(
                row,
                cells,
                router.equalTo(table.primaryVindex().columns().stream()
                        .map(table::column)
                        .map(column -> literal(column, cells.get(columns.indexOf(column))))
                        .toList()));
    }

    private static Literal literal(Column column, byte[] cell) {
        String text = new String(cell, UTF_8);
        return TypeFamily.of(column) == TypeFamily.BINARY
                ? Literal.binary(cell)
                : TypeFamily.of(column) == TypeFamily.INTEGER
                                && com.google.common.primitives.Longs.tryParse(text) instanceof Long number
                        ? Literal.of(number)
                        : Literal.string(text);
    }

    /** Scans a table, and gives the confirmed needs that nothing meets. */
    List<Need> missing(
            Table from, List<ShardId> fromShards, List<Column> read, Function<ShardRow, Optional<Need>> needOf)
            throws ClusterException {
        Suspects<Need> suspects = new Suspects<>(reader, List.of(from, table), this::stillUnmet);
        reader.scan(
                from,
                fromShards,
                read,
                rows -> suspects.add(unmet(
                        rows.stream().flatMap(row -> needOf.apply(row).stream()).toList())));
        return suspects.confirmed();
    }

    private List<Need> unmet(List<Need> needs) throws ClusterException {
        List<Key> keys = needs.stream()
                .map(need -> new Key(equality.of(need.cells()), need.id()))
                .toList();
        Map<ShardId, Map<Key, Need>> byShard = new LinkedHashMap<>();
        for (int i = 0; i < needs.size(); i++) {
            for (ShardId shard : needs.get(i).likely()) {
                byShard.computeIfAbsent(shard, _ -> new LinkedHashMap<>()).putIfAbsent(keys.get(i), needs.get(i));
            }
        }
        Set<Key> met = new HashSet<>();
        for (var shard : byShard.entrySet()) {
            shard.getValue().keySet().removeAll(met);
            for (List<Need> some : Iterables.partition(shard.getValue().values(), VALUES_AT_ONCE)) {
                String condition = tuple(i -> CellSql.name(columns.get(i))) + " IN "
                        + some.stream()
                                .map(need -> tuple(i -> CellSql.literal(
                                        columns.get(i), need.cells().get(i))))
                                .distinct()
                                .collect(joining(", ", "(", ")"));
                for (ShardRow row : reader.probe(
                        shard.getKey(),
                        table,
                        Stream.concat(columns.stream(), placing.stream())
                                .distinct()
                                .toList(),
                        condition)) {
                    row.cells(columns)
                            .ifPresent(cells -> met.add(new Key(
                                    equality.of(cells), placing.isEmpty() ? Optional.empty() : row.keyspaceId())));
                }
            }
        }
        return IntStream.range(0, needs.size())
                .filter(i -> !met.contains(keys.get(i)))
                .mapToObj(needs::get)
                .toList();
    }

    private String tuple(IntFunction<String> part) {
        return searched.size() == 1
                ? part.apply(0)
                : IntStream.range(0, searched.size()).mapToObj(part).collect(joining(", ", "(", ")"));
    }

    /** On every shard, since a counterpart that is only misplaced is not gone. */
    private List<Need> stillUnmet(List<Need> needs) throws ClusterException {
        List<Need> left = new ArrayList<>(needs);
        for (ShardId shard : shards) {
            Set<Need> present = reader.present(shard, table, left, need -> condition(need, columns.size()));
            left.removeAll(placing.isEmpty() ? present : withTheirIds(shard, present));
        }
        Set<ShardRow> there =
                Set.copyOf(reader.stillThere(left.stream().map(Need::row).toList()));
        return left.stream().filter(need -> there.contains(need.row())).toList();
    }

    private Set<Need> withTheirIds(ShardId shard, Set<Need> needs) throws ClusterException {
        Set<Need> met = new HashSet<>();
        for (var alike : needs.stream()
                .collect(groupingBy(need -> condition(need, columns.size())))
                .entrySet()) {
            List<ShardRow> rows = reader.probePrimary(shard, table, placing, alike.getKey());
            Set<Optional<KeyspaceId>> ids =
                    rows.stream().map(ShardRow::keyspaceId).collect(toSet());
            boolean cutShort = rows.size() == ShardReader.CHUNK_ROWS;
            crowded |= cutShort;
            alike.getValue().stream()
                    .filter(need -> cutShort || ids.contains(need.id()))
                    .forEach(met::add);
        }
        return met;
    }

    /** For the rows that have the need's first cells. */
    String condition(Need need, int cells) {
        return IntStream.range(0, cells)
                .mapToObj(i -> CellSql.equal(columns.get(i), need.cells().get(i)))
                .collect(joining(" AND "));
    }
}
