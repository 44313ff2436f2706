package org.shardscope.engine.tablet.query;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.shardscope.engine.service.Account;
import org.shardscope.engine.service.StatusServer.Page;
import org.shardscope.engine.service.StatusServer.Request;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Fingerprint;

/** A tablet's /livequeryz. Only the operator sees the queries' values, or can stop one. */
public final class LiveQueryPages {
    private static final int MAX_SHOWN_LENGTH = 8 * 1024;

    private record Running(PooledConnection connection, RunningQuery query) {}

    private final QueryService queries;
    private final Account operator;

    private LiveQueryPages(QueryService queries, Account operator) {
        this.queries = queries;
        this.operator = operator;
    }

    public static Map<String, Function<Request, Page>> of(QueryService queries, Account operator) {
        LiveQueryPages pages = new LiveQueryPages(queries, operator);
        return Map.of(
                "/livequeryz", pages::list, "/livequeryz/", pages::list, "/livequeryz/terminate", pages::terminate);
    }

    private List<Running> running() {
        return queries.connections().stream()
                .flatMap(connection -> connection.running().map(query -> new Running(connection, query)).stream())
                .sorted(Comparator.comparingLong(running -> running.query().startedAt()))
                .toList();
    }

    private Page list(Request request) {
        boolean trusted = request.isFrom(operator);
        return Page.ok(running().stream().map(running -> row(running, trusted)).toList());
    }

    private static Map<String, Object> row(Running running, boolean trusted) {
        long nanos = System.nanoTime() - running.query().startedAt();
        String whole = running.query().sql();
        String sql = whole.substring(0, Math.min(whole.length(), MAX_SHOWN_LENGTH));
        String sqlMode = running.connection().settings().variables().getOrDefault("sql_mode", "");
        Dialect dialect = Dialect.DEFAULT.withSqlMode(sqlMode.replace("'", ""));
        Map<String, Object> row = new LinkedHashMap<>();
        row.put("Type", running.connection().inTransaction() ? "oltp-stateful" : "oltp-stateless");
        row.put("Query", trusted ? sql : Fingerprint.mask(sql, dialect));
        row.put("ContextHTML", Map.of());
        row.put("Start", running.query().start().toString());
        row.put("Duration", nanos);
        row.put("ConnID", running.connection().server().id());
        row.put("State", "");
        row.put("ShowTerminateLink", false);
        return row;
    }

    private Page terminate(Request request) {
        if (!request.isFrom(operator)) {
            // No challenge: a browser that had asked for the password would send it for any other site's link too.
            return new Page(403, "Access denied: give the gateway's user and password by HTTP Basic authentication\n");
        }
        String id = request.first("connID").orElse("");
        for (Running running : running()) {
            if (Long.toString(running.connection().server().id()).equals(id)) {
                running.query().stop().run();
                return list(request);
            }
        }
        return new Page(404, "No query is running on that connID\n");
    }
}
