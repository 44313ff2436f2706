package org.shardscope.engine.tablet.query;

import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** The queries that clients' statements sent to one tablet. The engine's own housekeeping is not counted. */
public final class QueryStats {
    private final Timings queries = new Timings();
    private final Map<String, Long> errors = new ConcurrentHashMap<>();

    public void record(PlanType type, long nanos) {
        queries.record(type.label(), nanos);
    }

    public void recordError(SqlError error) {
        errors.merge(errorClass(error), 1L, Long::sum);
    }

    public Timings queries() {
        return queries;
    }

    /** The keys {@code Queries} and {@code Errors} of a tablet's /debug/vars. */
    public Map<String, Object> snapshot() {
        return Map.of("Queries", queries.snapshot(), "Errors", new TreeMap<>(errors));
    }

    /** The name of the gRPC status that fits an error, which is how Vitess labels its error counts. */
    public static String errorClass(SqlError error) {
        return switch (ErrorCode.numbered(error.code()).orElse(ErrorCode.GENERAL)) {
            case DUPLICATE_KEY -> "ALREADY_EXISTS";
            case UNKNOWN_DATABASE, NO_SUCH_TABLE -> "NOT_FOUND";
            case DATABASE_ACCESS_DENIED, ACCESS_DENIED, TABLE_ACCESS_DENIED, PRIVILEGE_NEEDED -> "PERMISSION_DENIED";
            case LOCK_WAIT_TIMEOUT, MARIADB_STATEMENT_TIMEOUT, STATEMENT_TIMEOUT -> "DEADLINE_EXCEEDED";
            case DEADLOCK -> "ABORTED";
            case READ_ONLY_SERVER, ROW_IS_REFERENCED, NO_REFERENCED_ROW, READ_ONLY_TRANSACTION -> "FAILED_PRECONDITION";
            case INTERRUPTED -> "CANCELED";
            case NOT_SUPPORTED -> "UNIMPLEMENTED";
            case SERVER_UNREACHABLE, CONNECTION_LOST -> "UNAVAILABLE";
            default -> error.sqlState().equals("HY000") ? "UNKNOWN" : "INVALID_ARGUMENT";
        };
    }
}
