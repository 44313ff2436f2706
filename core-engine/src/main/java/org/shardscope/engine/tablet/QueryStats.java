package org.shardscope.engine.tablet;

import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerConnection;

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
        return switch (error.code()) {
            case 1062 -> "ALREADY_EXISTS";
            case 1049, 1146 -> "NOT_FOUND";
            case 1044, 1045, 1142, 1227 -> "PERMISSION_DENIED";
            case 1205, 1969, 3024 -> "DEADLINE_EXCEEDED";
            case 1213 -> "ABORTED";
            case 1290, 1451, 1452, 1792 -> "FAILED_PRECONDITION";
            case 1317 -> "CANCELED";
            case SqlError.NOT_SUPPORTED -> "UNIMPLEMENTED";
            case ServerConnection.UNREACHABLE, ServerConnection.LOST -> "UNAVAILABLE";
            default -> error.sqlState().equals("HY000") ? "UNKNOWN" : "INVALID_ARGUMENT";
        };
    }
}
