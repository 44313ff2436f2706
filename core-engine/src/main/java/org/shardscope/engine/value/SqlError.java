package org.shardscope.engine.value;

/** An error as a MySQL client sees it, from a server or from the engine. */
public final class SqlError extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public static final int NOT_SUPPORTED = 1235;

    private final int code;
    private final String sqlState;

    public SqlError(int code, String sqlState, String message) {
        super(message);
        this.code = code;
        this.sqlState = sqlState;
    }

    /** Refuses what the engine cannot answer as one server would; {@code what} completes "does not support ...". */
    public static SqlError unsupported(String what) {
        return new SqlError(NOT_SUPPORTED, "42000", "Shardscope does not support " + what);
    }

    /** A failure for which MySQL has no code of its own. */
    public static SqlError general(String message) {
        return new SqlError(1105, "HY000", message);
    }

    public int code() {
        return code;
    }

    public String sqlState() {
        return sqlState;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
