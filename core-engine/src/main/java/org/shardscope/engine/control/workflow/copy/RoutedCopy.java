package org.shardscope.engine.control.workflow.copy;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.catalog.vindex.KeyRange;
import org.shardscope.engine.catalog.vindex.KeyspaceId;
import org.shardscope.engine.plan.write.ForeignKeyLink;
import org.shardscope.engine.plan.write.ForeignKeyRules;
import org.shardscope.engine.sql.ForeignKey;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.TableKey;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;
import org.shardscope.engine.wire.ServerConnection;

/** Copies a table to other shards, each row to where the target's VSchema places it. */
public final class RoutedCopy implements TableCopy {
    private static final int LARGEST_RANGE = 16_000;

    private final TableShape source;
    private final List<ShardId> sourceShards;
    private final List<ForeignKey> cascades;
    private final TableName target;
    private final Map<ShardId, KeyRange> targetShards = new LinkedHashMap<>();
    private final @Nullable RowPlacer placer;
    private final CopiedRowLayout layout;

    /** A table as its VSchema has it, and those of its shards that take part. */
    public record End(Table table, List<ShardId> shards) {}

    public RoutedCopy(TableShape source, End from, End to, ServerKind server) {
        this.source = source;
        sourceShards =
                from.table().kind() == Table.Kind.REFERENCE ? from.shards().subList(0, 1) : from.shards();
        // The engine's own changes to a tree that spans shards are in the log.
        cascades = ForeignKeyRules.parentsOf(from.table()).stream()
                .filter(link -> link.key().changesChildren() && (!link.isSelfReference() || link.childrenAreNear()))
                .map(ForeignKeyLink::key)
                .toList();

        target = new TableName(to.table().keyspace().name(), to.table().name());
        to.shards().forEach(shard -> targetShards.put(shard, KeyRange.parse(shard.name())));
        placer = to.table().kind() == Table.Kind.ORDINARY ? new RowPlacer(to.table(), source, server) : null;
        layout = new CopiedRowLayout(source, placer == null ? List.of() : placer.fields());
    }

    @Override
    public TableShape source() {
        return source;
    }

    @Override
    public TableKey index() {
        return source.identity();
    }

    @Override
    public List<ShardId> sourceShards() {
        return sourceShards;
    }

    @Override
    public List<Definitions.Located> targets() {
        return targetShards.keySet().stream()
                .map(shard -> new Definitions.Located(shard, target))
                .toList();
    }

    @Override
    public List<ForeignKey> cascades() {
        return cascades;
    }

    CopiedRowLayout layout() {
        return layout;
    }

    /** Every source is asked for every key, so a key that two of them hold is noticed and not overwritten. */
    @Override
    public Outcome sync(PrimaryConnections from, PrimaryConnections to, List<Key> keys) {
        return replace(from, to, layout.key().matching(keys));
    }

    @Override
    public Outcome copy(PrimaryConnections from, PrimaryConnections to, List<String> after, TableShape.Chunk chunk) {
        return copiesRanges()
                ? replace(from, to, layout.key().between(after, chunk.last()))
                : sync(from, to, chunk.keys());
    }

    @Override
    public int largestChunk() {
        return copiesRanges() ? LARGEST_RANGE : DirtyRows.KEYS_PER_SYNC;
    }

    /**
     * A range costs the servers far less than a list of keys. With several sources it would also hold the others' rows,
     * and only plain keys are trusted to the servers' range optimizers.
     */
    private boolean copiesRanges() {
        return sourceShards.size() == 1
                && index().whole()
                && layout.key().fields().stream()
                        .map(Field::column)
                        .allMatch(column -> Set.of(TypeFamily.INTEGER, TypeFamily.TEXT, TypeFamily.BINARY)
                                .contains(TypeFamily.of(column)));
    }

    private Outcome replace(PrimaryConnections from, PrimaryConnections to, String wanted) {
        Map<Key, String> misfits = new HashMap<>();
        Map<ShardId, Inserts> inserts = new LinkedHashMap<>();
        for (ShardId shard : targetShards.keySet()) {
            ServerConnection server = to.to(shard);
            server.update("BEGIN");
            server.update("DELETE FROM " + Printer.print(target) + " WHERE " + wanted);
            inserts.put(shard, new Inserts(server, layout.insertInto(target), misfits));
        }
        for (ShardId shard : sourceShards) {
            BiConsumer<Row, String> write = (row, values) -> shardsFor(row)
                    .forEach(place -> requireNonNull(inserts.get(place)).add(layout.keyOf(row), values));
            List<Row> withTypedJson = new ArrayList<>();
            RowStream rows = layout.select(from.to(shard), source.name(), wanted);
            for (Row row = rows.next(); row != null; row = rows.next()) {
                if (layout.hasTypedJson(row)) {
                    withTypedJson.add(row);
                } else {
                    write.accept(row, layout.values(row, from.to(shard)));
                }
            }
            withTypedJson.forEach(row -> write.accept(row, layout.values(row, from.to(shard))));
        }
        inserts.values().forEach(Inserts::send);
        Map<ShardId, Long> written = new HashMap<>();
        inserts.forEach((shard, pending) -> written.put(shard, pending.finish()));
        targetShards.keySet().forEach(shard -> {
            to.to(shard).send("COMMIT");
            to.to(shard).flush();
        });
        targetShards.keySet().forEach(shard -> to.to(shard).receiveOk());
        return new Outcome(written, misfits);
    }

    /** The targets that must hold a row of {@link #layout}. */
    List<ShardId> shardsFor(Row row) {
        if (placer == null) {
            return List.copyOf(targetShards.keySet());
        }
        KeyspaceId id;
        try {
            id = placer.place(row, layout.vindexOffset());
        } catch (SqlError e) {
            throw SqlError.general("The row %s of %s cannot be placed. %s"
                    .formatted(layout.keyOf(row), source.name(), e.getMessage()));
        }
        for (Map.Entry<ShardId, KeyRange> shard : targetShards.entrySet()) {
            if (shard.getValue().contains(id)) {
                return List.of(shard.getKey());
            }
        }
        throw SqlError.general("The row %s of %s is on the wrong shard for its keyspace id, %s. Move or delete it"
                .formatted(layout.keyOf(row), source.name(), id));
    }
}
