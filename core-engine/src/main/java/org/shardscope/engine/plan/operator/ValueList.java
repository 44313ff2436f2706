package org.shardscope.engine.plan.operator;

import org.shardscope.engine.value.ValueType;

/** The distinct values of a column, handed to a later query as the argument {@code name} of an IN list. */
public record ValueList(String name, int column, ValueType type) {
    /** A longer list is not sent. */
    public static final int MAX_VALUES = 50_000;
}
