package org.shardscope.engine.plan.route;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.VindexRouter;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.plan.context.PlanDescription;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Argument;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Printer;

/**
 * The shards that a query goes to.
 *
 * @param values for each of the key's first columns, the literals or arguments that it can equal; for a range, its
 *     bounds or its LIKE pattern
 */
public record Routing(
        Keyspace keyspace,
        Variant variant,
        @Nullable ShardKey key,
        List<List<Expression>> values,
        @Nullable ShardId pinned) {
    /** Past this many combinations of values, nearly every shard is reached anyway. */
    private static final int MAX_COMBINATIONS = 100_000;

    /** Vitess's variants, from the narrowest to the widest. */
    public enum Variant {
        NONE("None", 0),
        UNSHARDED("Unsharded", 0),
        DBA("DBA", 0),
        REFERENCE("Reference", 0),
        EQUAL_UNIQUE("EqualUnique", 10),
        IN("IN", 20),
        EQUAL("Equal", 30),
        SUB_SHARD("SubShard", 40),
        BETWEEN("Between", 50),
        PREFIX("Equal", 50),
        SCATTER("Scatter", 100);

        private final String label;
        private final int cost;

        Variant(String label, int cost) {
            this.label = label;
            this.cost = cost;
        }
    }

    static Routing of(Keyspace keyspace, Variant variant) {
        return new Routing(keyspace, variant, null, List.of(), null);
    }

    static Routing by(ShardKey key, Variant variant, List<List<Expression>> values) {
        return new Routing(key.table().keyspace(), variant, key, values, null);
    }

    /** For a table as a whole. */
    static Routing to(Table table) {
        if (!table.keyspace().sharded() || table.kind() == Table.Kind.REFERENCE) {
            return of(table.keyspace(), table.keyspace().sharded() ? Variant.REFERENCE : Variant.UNSHARDED);
        }
        return table.kind() == Table.Kind.ORDINARY
                ? of(table.keyspace(), Variant.SCATTER)
                : new Routing(
                        table.keyspace(),
                        Variant.EQUAL_UNIQUE,
                        null,
                        List.of(),
                        table.shards().getFirst());
    }

    /** Whether one shard is sure to answer alone. Whether an argument's value routes is known only later. */
    public boolean isSingleShard() {
        return variant.compareTo(Variant.EQUAL_UNIQUE) <= 0 && !needsArguments();
    }

    public boolean isScatter() {
        return variant == Variant.SCATTER;
    }

    public boolean needsArguments() {
        return values.stream().flatMap(List::stream).anyMatch(Argument.class::isInstance);
    }

    public @Nullable LookupVindex lookup() {
        return key == null ? null : key.lookup();
    }

    /** Lower is better. A lookup costs a query of its own, so a computed vindex that names shards comes first. */
    public int cost() {

        if (lookup() != null) {
            return Variant.EQUAL.cost + (key != null && key.isUnique() ? -1 : 0);
        }
        return variant.cost + (needsArguments() ? 1 : 0);
    }

    Routing orNarrower(Routing other) {
        return other.cost() < cost() ? other : this;
    }

    /** The one of the two that reaches all the other's shards, however the keyspace is split; null if neither does. */
    @Nullable
    Routing covering(Routing other) {
        if (!keyspace.equals(other.keyspace)) {
            return null;
        }
        return other.isScatter() ? other : (isScatter() || sameShardsAs(other)) ? this : null;
    }

    boolean sameShardAs(Routing other) {
        return isSingleShard() && keyspace.equals(other.keyspace) && sameShardsAs(other);
    }

    private boolean sameShardsAs(Routing other) {
        if (key == null || other.key == null) {
            return pinned != null && pinned.equals(other.pinned);
        }
        return variant == other.variant && values.equals(other.values) && key.colocatedWith(other.key);
    }

    /** With each argument replaced by its values, for which null means any value. */
    public Routing bind(Function<Argument, @Nullable List<Literal>> arguments) {
        if (key == null || !needsArguments()) {
            return this;
        }
        List<List<Expression>> bound = new ArrayList<>();
        for (List<Expression> alternatives : values) {
            List<Expression> literals = new ArrayList<>();
            for (Expression value : alternatives) {
                List<Literal> given =
                        value instanceof Argument argument ? arguments.apply(argument) : List.of((Literal) value);
                if (given == null || !given.stream().allMatch(literal -> key.canRoute(bound.size(), literal))) {
                    return of(keyspace, Variant.SCATTER);
                }
                literals.addAll(given);
            }
            bound.add(literals);
        }
        return by(key, variant == Variant.EQUAL_UNIQUE ? Variant.IN : variant, bound);
    }

    /** Whether it follows from the form of its conditions. One that {@code equatesKey} scatters only for an odd value. */
    public boolean staysAsNarrowWithOtherValues(boolean equatesKey) {
        return switch (variant) {
            case UNSHARDED, REFERENCE, EQUAL_UNIQUE, IN, EQUAL -> true;
            case SCATTER -> !equatesKey;
            case NONE, DBA, SUB_SHARD, BETWEEN, PREFIX -> false;
        };
    }

    /** With each value replaced; null if one has no replacement, or one by which the vindex cannot route. */
    public @Nullable Routing withValues(Function<Literal, @Nullable Literal> replace) {
        if (key == null) {
            return this;
        }
        List<List<Expression>> replaced = new ArrayList<>(values.size());
        for (List<Expression> alternatives : values) {
            List<Expression> literals = new ArrayList<>(alternatives.size());
            for (Expression value : alternatives) {
                Literal literal = value instanceof Literal old ? replace.apply(old) : null;
                if (literal == null || !key.canRoute(replaced.size(), literal)) {
                    return null;
                }
                literals.add(literal);
            }
            replaced.add(literals);
        }
        return by(key, variant, replaced);
    }

    /** The shards that may hold rows, in key order. With a lookup or an unbound argument, that is all of them. */
    public List<ShardId> shards() {
        if (pinned != null) {
            return List.of(pinned);
        }
        if (key == null || lookup() != null || needsArguments()) {
            return variant.compareTo(Variant.REFERENCE) <= 0
                    ? List.of(keyspace.shards().getFirst())
                    : keyspace.shards();
        }
        VindexRouter router = key.router();
        List<Expression> first = values.getFirst();
        return switch (variant) {
            case BETWEEN -> router.between((Literal) first.getFirst(), (Literal) first.getLast());
            case PREFIX -> router.like((Literal) first.getFirst());
            case EQUAL_UNIQUE ->
                router.equalTo(
                        values.stream().map(one -> (Literal) one.getFirst()).toList());
            default -> shardsOfValues(router);
        };
    }

    private List<ShardId> shardsOfValues(VindexRouter router) {
        List<List<Literal>> combinations = List.of(List.of());
        for (List<Expression> alternatives : values) {
            if ((long) combinations.size() * alternatives.size() > MAX_COMBINATIONS) {
                return keyspace.shards();
            }
            combinations = combinations.stream()
                    .flatMap(start -> alternatives.stream()
                            .map(next -> Stream.concat(start.stream(), Stream.of((Literal) next))
                                    .toList()))
                    .toList();
        }
        Set<ShardId> reached = new HashSet<>();
        for (int i = 0;
                i < combinations.size() && reached.size() < keyspace.shards().size();
                i++) {
            reached.addAll(router.equalTo(combinations.get(i)));
        }
        return keyspace.shards().stream().filter(reached::contains).toList();
    }

    /** Adds the variant, keyspace, vindex and values to a node, and the shards where they are known by now. */
    public PlanDescription describe(PlanDescription node) {
        node.variant(variant.label).keyspace(keyspace);
        if (key != null) {
            node.with("Vindex", key.vindex().vindex().name());
            node.with("Values", values.stream().map(Routing::describe).toList());
        }
        if (lookup() == null && !needsArguments()) {
            node.with("Shards", shards().stream().map(ShardId::name).toList());
        }
        return node;
    }

    private static String describe(List<Expression> alternatives) {
        String listed = alternatives.stream().map(Printer::display).collect(Collectors.joining(", "));
        return alternatives.size() == 1 ? listed : "(" + listed + ")";
    }
}
