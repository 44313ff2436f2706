package org.shardscope.engine.gateway.session;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.gateway.schema.HiddenKey;
import org.shardscope.engine.gateway.shard.Diagnostics;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Limit;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.Statement.Show;
import org.shardscope.engine.tablet.query.PlanType;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.value.ColumnType;
import org.shardscope.engine.wire.Reply;
import org.shardscope.engine.wire.Results;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/** SHOW and DESCRIBE. What is the same on every shard is asked of one. */
final class Shows {
    private static final int PROCESS_INFO_LENGTH = 100;
    private static final Set<String> FLAGS = Set.of("autocommit", "tx_read_only", "transaction_read_only");

    private final SessionState session;

    Shows(SessionState session) {
        this.session = session;
    }

    /** Whether the statement reports the one before it, and so must leave its warnings alone. */
    static boolean readsDiagnostics(Statement statement) {
        return statement instanceof Show show
                && (show.kind().endsWith("warnings") || show.kind().endsWith("errors"));
    }

    Reply show(Show show) {
        if (readsDiagnostics(show)) {
            return diagnostics(show);
        }
        if (show.kind().equals("processlist")) {
            return processes(show.modifiers().contains("full"));
        }
        RowStream own = new VitessShows(session).answer(show);
        if (own != null) {
            return own;
        }
        Reply reply = session.onOneShard(databaseOf(show), show.text(), PlanType.SHOW);
        return switch (show.kind()) {
            case "columns" -> withoutHiddenKey(reply, 0);
            case "index" -> withoutHiddenKey(reply, 2);
            case "create table" ->
                Results.edit(
                        reply,
                        rows -> rows.map(row -> Results.withCell(
                                row, 1, HiddenKey.strip(requireNonNull(row.text(1)), session.dialect))));
            case "variables" ->
                show.modifiers().contains("global")
                        ? reply
                        : Results.edit(reply, rows -> rows.map(this::withSessionValue));
            default -> reply;
        };
    }

    Reply describe(Statement.Describe describe) {
        String schema = describe.table().schema();
        String database = SystemSchema.isNamed(schema) ? session.anyKeyspace() : session.keyspaceOf(schema);
        return withoutHiddenKey(session.onOneShard(database, Printer.print(describe), PlanType.SHOW), 0);
    }

    private String databaseOf(Show show) {
        String named = show.database() != null
                ? show.database()
                : show.object() == null ? null : show.object().schema();
        boolean needsOne = show.object() != null
                || Set.of("tables", "table status", "triggers", "events").contains(show.kind());
        return SystemSchema.isNamed(named) || (named == null && !needsOne)
                ? session.anyKeyspace()
                : session.keyspaceOf(named);
    }

    private static Reply withoutHiddenKey(Reply reply, int nameColumn) {
        return Results.edit(reply, rows -> rows.filter(row -> !HiddenKey.NAME.equals(row.text(nameColumn))));
    }

    private Row withSessionValue(Row row) {
        String name = requireNonNull(row.text(0));
        Literal value = GatewayVariables.valueOf(name, session);
        if (value == null) {
            return row;
        }
        return Results.withCell(
                row, 1, !FLAGS.contains(name) ? value.value() : value.value().equals("1") ? "ON" : "OFF");
    }

    private RowStream diagnostics(Show show) {
        Diagnostics diagnostics = session.diagnostics;
        boolean errorsOnly = show.kind().endsWith("errors");
        List<Diagnostics.Condition> conditions = errorsOnly ? diagnostics.errors() : diagnostics.conditions();
        if (show.kind().startsWith("count")) {
            String name = errorsOnly ? "@@session.error_count" : "@@session.warning_count";
            return RowStream.of(
                    List.of(ColumnDefinition.computed(name, ColumnType.BIGINT)),
                    List.of(Row.ofText(Integer.toString(errorsOnly ? conditions.size() : diagnostics.count()))));
        }
        Stream<Diagnostics.Condition> shown = conditions.stream();
        if (show.limit() instanceof Limit limit) {
            shown = shown.skip(rowCount(limit.offset())).limit(rowCount(limit.count()));
        }
        return RowStream.of(
                List.of(
                        ColumnDefinition.computed("Level", ColumnType.TEXT),
                        ColumnDefinition.computed("Code", ColumnType.BIGINT),
                        ColumnDefinition.computed("Message", ColumnType.TEXT)),
                shown.map(condition ->
                                Row.ofText(condition.level(), Integer.toString(condition.code()), condition.message()))
                        .toList());
    }

    private static long rowCount(@Nullable Expression count) {
        return count instanceof Literal literal
                ? new BigInteger(literal.value())
                        .min(BigInteger.valueOf(Long.MAX_VALUE))
                        .longValue()
                : 0;
    }

    private RowStream processes(boolean full) {
        List<ColumnDefinition> columns =
                new ArrayList<>(Results.textColumns("User", "Host", "db", "Command", "State", "Info"));
        columns.addFirst(ColumnDefinition.computed("Id", ColumnType.BIGINT));
        columns.add(5, ColumnDefinition.computed("Time", ColumnType.BIGINT));
        List<Row> rows = new ArrayList<>();
        for (SessionState other : session.services.sessions().all()) {
            String sql = other.runningSql;
            String target = other.target.toString();
            rows.add(Row.ofText(
                    Integer.toString(other.id),
                    session.services.user,
                    other.host,
                    target.isEmpty() ? null : target,
                    sql == null ? "Sleep" : "Query",
                    Long.toString(Duration.ofNanos(System.nanoTime() - other.activitySince)
                            .toSeconds()),
                    sql == null ? "" : other.throttle.waitState().orElse("executing"),
                    sql == null || full ? sql : sql.substring(0, Math.min(sql.length(), PROCESS_INFO_LENGTH))));
        }
        return RowStream.of(columns, rows);
    }
}
