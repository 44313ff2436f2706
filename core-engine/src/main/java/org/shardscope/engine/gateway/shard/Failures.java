package org.shardscope.engine.gateway.shard;

import static java.util.Objects.requireNonNullElse;

import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** Errors that several parts of the gateway raise. */
public final class Failures {
    private static final System.Logger LOG = System.getLogger(Failures.class.getName());

    private Failures() {}

    /** Whatever ends a statement reaches the client as an error, and leaves its connection usable. */
    public static SqlError toSqlError(Throwable failure) {
        return switch (failure) {
            case SqlError error -> error;
            case StackOverflowError _ ->
                new SqlError(ErrorCode.NESTED_TOO_DEEPLY, "The statement is nested too deeply");
            case OutOfMemoryError _ ->
                new SqlError(ErrorCode.OUT_OF_MEMORY, "The gateway has too little memory for this statement");
            default -> {
                LOG.log(Level.ERROR, "a statement failed inside the gateway", failure);
                yield SqlError.general("Internal error in the gateway: " + failure);
            }
        };
    }

    public static SqlError interrupted() {
        return new SqlError(ErrorCode.INTERRUPTED, "Query execution was interrupted");
    }

    static SqlError shuttingDown() {
        return new SqlError(ErrorCode.SHUTTING_DOWN, "Server shutdown in progress");
    }

    public static SqlError noDatabase() {
        return new SqlError(ErrorCode.NO_DATABASE_SELECTED, "No database selected");
    }

    public static SqlError wrongValue(String variable, @Nullable String value) {
        return new SqlError(
                ErrorCode.WRONG_VALUE_FOR_VARIABLE,
                "Variable '%s' can't be set to the value of '%s'"
                        .formatted(variable, requireNonNullElse(value, "NULL")));
    }
}
