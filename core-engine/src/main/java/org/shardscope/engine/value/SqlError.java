package org.shardscope.engine.value;

import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An error as a MySQL client sees it, from a server or from the engine. */
public final class SqlError extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int code;
    private final String sqlState;
    private final @Nullable String near;

    public SqlError(ErrorCode code, String message) {
        this(code.number(), code.sqlState(), message);
    }

    /** An error that a server sent, whose number may be any. */
    public SqlError(int code, String sqlState, String message) {
        this(code, sqlState, message, null);
    }

    private SqlError(int code, String sqlState, String message, @Nullable String near) {
        super(message);
        this.near = near;
        this.code = code;
        this.sqlState = sqlState;
    }

    /** Refuses what the engine cannot answer as one server would; {@code what} completes "does not support ...". */
    public static SqlError unsupported(String what) {
        return new SqlError(ErrorCode.NOT_SUPPORTED, "Shardscope does not support " + what);
    }

    public static SqlError syntax(String near, long line) {
        return new SqlError(
                ErrorCode.SYNTAX.number(),
                ErrorCode.SYNTAX.sqlState(),
                "You have an error in your SQL syntax near '" + near + "' at line " + line,
                near);
    }

    public static SqlError general(String message) {
        return new SqlError(ErrorCode.GENERAL, message);
    }

    /** The same error in other words. */
    public SqlError reworded(String message) {
        return new SqlError(code, sqlState, message, near);
    }

    /** The text from where the engine's parser could not go on. Empty for any other error. */
    public Optional<String> near() {
        return Optional.ofNullable(near);
    }

    public boolean is(ErrorCode... any) {
        return Arrays.stream(any).anyMatch(one -> one.number() == code);
    }

    /** Whether the server could not be reached, or the connection to it broke. */
    public boolean isServerGone() {
        return is(ErrorCode.SERVER_UNREACHABLE, ErrorCode.CONNECTION_LOST);
    }

    /** Whether a lock was not to be had, at once under NOWAIT or else in time. */
    public boolean isLockRefused() {
        return is(ErrorCode.LOCK_WAIT_TIMEOUT, ErrorCode.LOCK_NOT_FREE);
    }

    /** Whether the server that gave it has rolled back the whole transaction, and not just the statement. */
    public boolean endsTransaction() {
        return is(ErrorCode.DEADLOCK, ErrorCode.CHANGED_SINCE_SNAPSHOT);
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
