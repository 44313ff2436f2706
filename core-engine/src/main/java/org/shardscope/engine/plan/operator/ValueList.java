package org.shardscope.engine.plan.operator;

import org.shardscope.engine.value.ValueType;

/** Values of a column, handed to a later query as the argument {@code name}. */
public record ValueList(String name, int column, ValueType type, Kept kept) {
    /** A longer list is not sent. */
    public static final int MAX_VALUES = 50_000;

    /** All distinct values, for an IN list, or the one that bounds them, for a comparison. */
    public enum Kept {
        ALL,
        LEAST,
        GREATEST
    }

    public ValueList(String name, int column, ValueType type) {
        this(name, column, type, Kept.ALL);
    }
}
