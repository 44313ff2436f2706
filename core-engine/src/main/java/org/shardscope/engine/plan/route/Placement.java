package org.shardscope.engine.plan.route;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.plan.route.Routing.Variant;
import org.shardscope.engine.sql.Expression;

/** Where a query can run as it is. */
public sealed interface Placement {
    /** Any shard of these keyspaces gives the whole result: unsharded and reference tables, or no table at all. */
    record Anywhere(List<Keyspace> keyspaces, Variant variant) implements Placement {}

    /**
     * The result is the rows that the routing's shards give, taken together.
     *
     * @param partitioned whether every other shard would give no row; false for {@code COUNT(*)} on one shard
     */
    record Sharded(Routing routing, List<ShardKey> keys, boolean partitioned) implements Placement {}

    default Routing routing() {
        return switch (this) {
            case Sharded sharded -> sharded.routing();
            case Anywhere(List<Keyspace> keyspaces, Variant variant) ->
                Routing.of(
                        keyspaces.getFirst(),
                        variant == Variant.REFERENCE && !keyspaces.getFirst().sharded() ? Variant.UNSHARDED : variant);
        };
    }

    default List<ShardKey> keys() {
        return List.of();
    }

    default boolean isSingleShard() {
        return routing().isSingleShard();
    }

    /** Whether rows that agree in these expressions lie on one shard. */
    default boolean keepsTogether(Collection<Expression> expressions) {
        return keys().stream().anyMatch(key -> expressions.containsAll(key.columns()) && key.keepsGroupsTogether());
    }

    /** Where both give all their rows, some perhaps more than once. Null if that is nowhere. */
    static @Nullable Placement coveringBoth(Placement left, Placement right) {
        if (left instanceof Sharded a && right instanceof Sharded b && a.partitioned() && b.partitioned()) {
            return a.routing().covering(b.routing()) instanceof Routing routing
                    ? new Sharded(routing, List.of(), true)
                    : null;
        }
        return left instanceof Anywhere && right instanceof Sharded ? right.seeing(left) : left.seeing(right);
    }

    /** The same single shard, for a result that other shards would not leave empty. */
    default Placement confined() {
        return this instanceof Sharded sharded ? new Sharded(sharded.routing(), List.of(), false) : this;
    }

    /**
     * Where rows of this can be computed if each needs to see all of {@code other}, as with the left side of an outer
     * join or a query with a subquery. Null if that is nowhere.
     */
    default @Nullable Placement seeing(Placement other) {
        return switch (other) {
            case Anywhere anywhere
            when this instanceof Anywhere own -> {
                List<Keyspace> common = own.keyspaces().stream()
                        .filter(anywhere.keyspaces()::contains)
                        .toList();
                boolean system = own.variant() == Variant.DBA || anywhere.variant() == Variant.DBA;
                yield common.isEmpty() ? null : new Anywhere(common, system ? Variant.DBA : own.variant());
            }
            case Anywhere anywhere -> anywhere.keyspaces().contains(routing().keyspace()) ? this : null;
            case Sharded sharded
            when this instanceof Anywhere own ->
                sharded.isSingleShard()
                                && own.keyspaces().contains(sharded.routing().keyspace())
                        ? sharded.confined()
                        : null;
            case Sharded sharded -> routing().sameShardAs(sharded.routing()) ? this : null;
        };
    }
}
