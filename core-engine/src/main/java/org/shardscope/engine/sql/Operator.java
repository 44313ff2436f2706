package org.shardscope.engine.sql;

/** The operator of a {@link Expression.Binary} or {@link Expression.Quantified}. */
public enum Operator {
    XOR("xor"),
    EQUAL("="),
    NULL_SAFE_EQUAL("<=>"),
    NOT_EQUAL("!="),
    LESS("<"),
    LESS_OR_EQUAL("<="),
    GREATER(">"),
    GREATER_OR_EQUAL(">="),
    SOUNDS_LIKE("sounds like"),
    MEMBER_OF("member of"),
    BIT_OR("|"),
    BIT_AND("&"),
    SHIFT_LEFT("<<"),
    SHIFT_RIGHT(">>"),
    ADD("+"),
    SUBTRACT("-"),
    MULTIPLY("*"),
    DIVIDE("/"),
    INTEGER_DIVIDE("div"),
    MODULO("%"),
    BIT_XOR("^"),
    JSON_EXTRACT("->"),
    JSON_UNQUOTE_EXTRACT("->>");

    private final String sql;

    Operator(String sql) {
        this.sql = sql;
    }

    public String sql() {
        return sql;
    }

    public boolean isComparison() {
        return compareTo(EQUAL) >= 0 && compareTo(GREATER_OR_EQUAL) <= 0;
    }

    /** The comparison that means the same with its operands swapped. */
    public Operator mirrored() {
        return switch (this) {
            case EQUAL, NULL_SAFE_EQUAL, NOT_EQUAL -> this;
            case LESS -> GREATER;
            case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
            case GREATER -> LESS;
            case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
            default -> throw new IllegalStateException(this + " is not a comparison");
        };
    }
}
