package org.shardscope.app.incidents.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.incidents.history.StatementTable;
import org.shardscope.app.incidents.session.Blocking;
import org.shardscope.app.incidents.session.SeenDeadlock;
import org.shardscope.app.incidents.statement.WatchedStatement;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.client.admin.activity.ServerSession;

/** A report for scripts. A figure that is not known is null. */
final class ReportJson {
    private ReportJson() {}

    static String of(SpanReport report) {
        ObjectNode json = new ObjectMapper()
                .createObjectNode()
                .put("from", time(report.span().start()))
                .put("to", time(report.span().end()));
        ArrayNode queries = json.putArray("queries");
        report.statements().rows().forEach(row -> query(queries.addObject(), row, report.sessionsWatched()));
        ArrayNode blockers = json.putArray("blockers");
        report.blockings().forEach(blocking -> blocker(blockers.addObject(), blocking));
        ArrayNode alerts = json.putArray("alerts");
        ArrayNode events = json.putArray("events");
        for (Event event : report.events()) {
            (event.kind() == Event.Kind.ALERT ? alerts : events)
                    .addObject()
                    .put("time", time(event.time()))
                    .put("subject", event.subject().name())
                    .put("message", event.text());
        }
        ArrayNode deadlocks = json.putArray("deadlocks");
        for (SeenDeadlock deadlock : report.deadlocks()) {
            ArrayNode sides = deadlocks
                    .addObject()
                    .put("time", time(deadlock.time()))
                    .put("tablet", deadlock.server().name())
                    .putArray("sides");
            deadlock.sides()
                    .forEach(side -> sides.addObject()
                            .put("connection", side.connection())
                            .put("statement", side.statement())
                            .put("waitedFor", side.wanted())
                            .put("rolledBack", side.rolledBack()));
        }
        ArrayNode throttling = json.putArray("throttling");
        report.throttling()
                .forEach(held -> throttling
                        .addObject()
                        .put("shard", held.shard().name())
                        .put("from", time(held.time().start()))
                        .put("to", time(held.time().end()))
                        .put("app", orNull(held.app()))
                        .put("cause", orNull(held.cause())));
        ArrayNode unknown = json.putArray("limitations");
        report.limitations()
                .forEach(limited -> unknown.addObject()
                        .put("servers", limited.servers())
                        .put("problem", limited.limitation().problem())
                        .put("remedy", orNull(limited.limitation().remedy())));
        return json.toPrettyString() + "\n";
    }

    private static void query(ObjectNode json, StatementTable.Row row, boolean sessionsWatched) {
        Optional<StatementTable.Totals> totals = row.totals();
        json.put("text", row.statement().text())
                .put("executions", totals.map(StatementTable.Totals::executions).orElse(null))
                .put("seconds", totals.map(StatementTable.Totals::seconds).orElse(null))
                .put(
                        "rowsExamined",
                        totals.map(StatementTable.Totals::rowsExamined).orElse(null))
                .put("rowsSent", totals.map(StatementTable.Totals::rowsSent).orElse(null))
                .put("errors", totals.map(StatementTable.Totals::errors).orElse(null))
                .put(
                        "p99Seconds",
                        totals.map(StatementTable.Totals::p99Seconds)
                                .filter(p99 -> !p99.isNaN())
                                .orElse(null))
                .put("activeSeconds", sessionsWatched ? Double.valueOf(row.activeSeconds()) : null)
                .put("database", orNull(row.statement().database()))
                .put("app", orNull(row.statement().tag()));
        ObjectNode shards = json.putObject("secondsByShard");
        row.spread().get().forEach((place, seconds) -> shards.put(place.name(), Math.round(seconds * 1e6) / 1e6));
    }

    private static void blocker(ObjectNode json, Blocking blocking) {
        ServerSession session = blocking.blocker().session();
        session.holds()
                .forEach(json.put("tablet", blocking.blocker().server().name())
                        .put("connection", session.connection() > 0 ? Long.valueOf(session.connection()) : null)
                        .put(
                                "lastStatement",
                                blocking.blocker()
                                        .statement()
                                        .map(WatchedStatement::text)
                                        .orElse(null))
                        .put("waiters", blocking.waiters())
                        .put("seconds", blocking.time().length() / 1000.0)
                        .put("from", time(blocking.time().start()))
                        .put("idle", !blocking.blocker().isActive())
                        .put("inferred", blocking.inferred())
                        .put("user", orNull(session.user()))
                        .putArray("holds")::add);
    }

    private static @Nullable String orNull(String text) {
        return text.isEmpty() ? null : text;
    }

    private static String time(long millis) {
        return Instant.ofEpochMilli(millis).toString();
    }
}
