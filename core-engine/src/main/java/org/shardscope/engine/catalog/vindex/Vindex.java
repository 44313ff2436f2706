package org.shardscope.engine.catalog.vindex;

/** A way from column values to keyspace ids. */
public sealed interface Vindex permits ComputedVindex, LookupVindex {
    String name();

    /** The VSchema's {@code type}, such as {@code xxhash}. */
    String type();

    /** The planner prefers the lower. */
    int cost();

    /** Whether a value has at most one keyspace id. */
    boolean unique();
}
