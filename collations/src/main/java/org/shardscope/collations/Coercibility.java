package org.shardscope.collations;

/** How firmly an expression holds on to its collation, strongest first. */
public enum Coercibility {
    /** A {@code COLLATE} clause. */
    EXPLICIT(0),
    /** The result of joining strings whose collations conflict. */
    NONE(1),
    /** A column or a variable. */
    IMPLICIT(2),
    /** {@code USER()}, {@code VERSION()} and the like. */
    SYSTEM_CONSTANT(3),
    /** A literal. */
    COERCIBLE(4),
    /** A number, date or time used as a string. */
    NUMERIC(5),
    /** {@code NULL}. */
    IGNORABLE(6);

    private final int value;

    Coercibility(int value) {
        this.value = value;
    }

    /** As {@code COERCIBILITY} reports it. */
    public int value() {
        return value;
    }
}
