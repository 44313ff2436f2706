package org.shardscope.engine.plan.vitess;

import com.google.common.collect.Sets;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.vindex.Vindex;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Column;

/** Where Vitess works out a set of rows. */
sealed interface Site {
    /** The tables whose rows these are. */
    Set<String> aliases();

    enum Reach {
        NO_TABLE,
        /** Unsharded and reference tables. */
        ANY_SHARD,
        /** information_schema and its like. */
        SYSTEM,
        SHARDED
    }

    /** A column under a unique vindex. It is {@code loose} if rows where it is NULL lie on any shard. */
    record KeyColumn(Vindex vindex, Column column, boolean loose) {}

    /** The values that choose one shard. */
    record Pin(@Nullable Vindex vindex, List<Expression> values) {}

    /**
     * One statement that the shards run.
     *
     * @param keyspaces those that could run it; empty if any could
     */
    record Route(
            Reach reach,
            Set<String> keyspaces,
            List<KeyColumn> keys,
            @Nullable Pin pin,
            Set<String> aliases) implements Site {
        static final Route NO_TABLE = new Route(Reach.NO_TABLE, Set.of(), List.of(), null, Set.of());

        Route with(List<KeyColumn> otherKeys, Set<String> otherAliases) {
            return new Route(reach, keyspaces, otherKeys, pin, otherAliases);
        }

        Route pinnedTo(Pin chosen) {
            return new Route(reach, keyspaces, keys, chosen, aliases);
        }

        boolean hasKeyIn(Collection<Expression> expressions) {
            return keys.stream().anyMatch(key -> expressions.contains(key.column()));
        }
    }

    /** A join that vtgate does: by one query of the right side for each row of the left, or else by a hash table. */
    record Joined(Site left, Site right, boolean outer, boolean hashed, List<Expression> on) implements Site {
        @Override
        public Set<String> aliases() {
            return Sets.union(left.aliases(), right.aliases());
        }

        boolean isSpannedBy(Expression expression) {
            return left.isUsedBy(expression) && right.isUsedBy(expression);
        }
    }

    /** A derived table that no join takes in. It is {@code whole} if a join's values cannot narrow it. */
    record Computed(Set<String> aliases, boolean whole) implements Site {}

    default boolean isOneShard() {
        return this instanceof Route route && (route.reach() != Reach.SHARDED || route.pin() != null);
    }

    default boolean isUsedBy(Expression expression) {
        return !Collections.disjoint(aliases(), References.freeAliases(expression));
    }

    /** Every join that vtgate does here, outermost first. */
    default List<Joined> joins() {
        return this instanceof Joined join
                ? Stream.of(List.of(join), join.left().joins(), join.right().joins())
                        .flatMap(List::stream)
                        .toList()
                : List.of();
    }

    /** Whether the expression uses a table that an outer join in vtgate may fill with NULLs. */
    default boolean mayLack(Expression expression) {
        return joins().stream().anyMatch(join -> join.outer() && join.right().isUsedBy(expression));
    }
}
