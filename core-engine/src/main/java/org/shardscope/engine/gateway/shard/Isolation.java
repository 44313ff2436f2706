package org.shardscope.engine.gateway.shard;

/** SQL's isolation levels. */
public enum Isolation {
    READ_UNCOMMITTED,
    READ_COMMITTED,
    REPEATABLE_READ,
    SERIALIZABLE;

    /** Reads the value of a server's variable, such as {@code READ-COMMITTED}. */
    public static Isolation ofVariable(String value) {
        return valueOf(value.replace('-', '_'));
    }

    public String variableValue() {
        return name().replace('_', '-');
    }

    String sql() {
        return name().replace('_', ' ');
    }
}
