package org.shardscope.engine.catalog;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.catalog.schema.Schema;
import org.shardscope.engine.catalog.schema.ViewSchema;
import org.shardscope.engine.catalog.vindex.KeyRange;
import org.shardscope.engine.catalog.vindex.KeyspaceId;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** One logical database: its VSchema, its serving shards and its schema. */
public final class Keyspace {
    private final String name;
    private final VSchema vschema;
    private final List<ShardId> shards;
    private final List<KeyRange> ranges;
    private final @Nullable Schema schema;

    /**
     * @param shardNames shards that together hold each keyspace id once
     * @param schema null if it is unknown
     */
    public Keyspace(String name, VSchema vschema, List<String> shardNames, @Nullable Schema schema) {
        this.name = name;
        this.vschema = vschema;
        this.schema = schema;
        this.shards = shardNames.stream()
                .sorted(Comparator.comparing(KeyRange::parse, KeyRange.byStart()))
                .map(shard -> new ShardId(name, shard))
                .toList();
        this.ranges = shards.stream().map(shard -> KeyRange.parse(shard.name())).toList();
        if (!KeyRange.partition(ranges)) {
            throw new IllegalArgumentException(
                    "the shards %s of %s overlap or leave a gap".formatted(shardNames, name));
        }
        if (!vschema.sharded() && shards.size() > 1) {
            throw vschema.place()
                    .mistake("%s has %d shards, so it needs \"sharded\": true".formatted(name, shards.size()));
        }
    }

    /** The names of {@code count} even shards, or just {@code 0} if the VSchema is not sharded. */
    public static List<String> shardNames(VSchema vschema, int count) {
        return vschema.sharded()
                ? KeyRange.split(count).stream().map(KeyRange::toString).toList()
                : List.of("0");
    }

    public Keyspace withSchema(@Nullable Schema newSchema) {
        return new Keyspace(name, vschema, shards.stream().map(ShardId::name).toList(), newSchema);
    }

    public String name() {
        return name;
    }

    public VSchema vschema() {
        return vschema;
    }

    public boolean sharded() {
        return vschema.sharded();
    }

    public @Nullable Schema schema() {
        return schema;
    }

    /** In key order. */
    public List<ShardId> shards() {
        return shards;
    }

    public ShardId shardFor(KeyspaceId id) {
        int last = shards.size() - 1;
        for (int i = 0; i < last; i++) {
            if (ranges.get(i).contains(id)) {
                return shards.get(i);
            }
        }
        return shards.get(last);
    }

    public List<ShardId> shardsFor(KeyRange range) {
        return IntStream.range(0, shards.size())
                .filter(i -> ranges.get(i).intersects(range))
                .mapToObj(shards::get)
                .toList();
    }

    /** Fails with error 1049 unless the destination is made of whole serving shards. */
    public List<ShardId> shardsFor(Target.Destination destination) {
        List<ShardId> found =
                switch (destination) {
                    case Target.Destination.Id(KeyspaceId id) -> List.of(shardFor(id));
                    case Target.Destination.Shard(String shard) ->
                        shards.stream().filter(id -> id.name().equals(shard)).toList();
                    case Target.Destination.Range(KeyRange range) -> exactly(range);
                };
        if (found.isEmpty()) {
            throw new SqlError(
                    ErrorCode.UNKNOWN_DATABASE,
                    "Unknown database '%s': the shards of %s are %s"
                            .formatted(
                                    new Target(name, destination, TabletType.PRIMARY),
                                    name,
                                    shards.stream().map(ShardId::name).toList()));
        }
        return found;
    }

    private List<ShardId> exactly(KeyRange range) {
        List<ShardId> touched = shardsFor(range);
        KeyRange covered = new KeyRange(
                KeyRange.parse(touched.getFirst().name()).start(),
                KeyRange.parse(touched.getLast().name()).end());
        return covered.equals(range) ? touched : List.of();
    }

    public @Nullable ViewSchema findView(String view) {
        return schema == null ? null : schema.views().get(view);
    }

    /** The table of this very keyspace, with no routing rule applied. An unsharded keyspace has any name. */
    public @Nullable Table findTable(String table) {
        TableRule rule = vschema.tables().get(table);
        if (rule == null && sharded()) {
            return null;
        }
        return new Table(
                this,
                table,
                rule == null ? TableRule.UNSHARDED : rule,
                schema == null ? null : schema.tables().get(table));
    }

    /** Whether the VSchema or the schema has a table or view of this name. */
    boolean lists(String table) {
        return vschema.tables().containsKey(table)
                || (schema != null
                        && (schema.tables().containsKey(table) || schema.views().containsKey(table)));
    }

    @Override
    public String toString() {
        return name;
    }
}
