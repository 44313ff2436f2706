package org.shardscope.app.workbench.schema;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.sqltext.ParsedSql;
import org.shardscope.app.workbench.session.GuardedSession;
import org.shardscope.client.ClusterException;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.schema.TableStructure.Column;
import org.shardscope.client.sql.ResultColumn;
import org.shardscope.client.sql.ResultSink;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.sql.CellForm;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.SelectItem;
import org.shardscope.engine.sql.TableName;

/**
 * Gives a table's values with what a server's text leaves out: a FLOAT's digits beyond six, and the offset of a
 * TIMESTAMP in the hour that the clocks repeat. A query of one table's rows asks for these in further columns, which
 * are folded into the first. Every other statement is sent as it is. Calls block.
 */
public final class WholeValues {
    /** In an incident, a query must not hang on its table's description. */
    private static final long PATIENCE_SECONDS = 5;
    /** An unknown column, bad syntax, and what a gateway lacks. */
    private static final Set<Integer> NOT_UNDERSTOOD = Set.of(1054, 1064, 1235);

    private record Widened(
            String sql, Query.Select select, String keyspace, TableStructure table, List<Column> added) {}

    private final SchemaCatalog catalog;

    public WholeValues(SchemaCatalog catalog) {
        this.catalog = catalog;
    }

    public void run(GuardedSession session, String sql, ResultSink sink) throws SqlFailure {
        Optional<Widened> widened = Optional.empty();
        if (sql.toLowerCase(Locale.ROOT).contains("select")) {
            FutureTask<Optional<Widened>> lookUp = new FutureTask<>(() -> widened(session, sql, false));
            Thread.startVirtualThread(lookUp);
            try {
                widened = lookUp.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
            } catch (ExecutionException | TimeoutException _) {
                // It runs as it is.
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        }
        send(session, sql, widened, sink);
    }

    /** For an export: the table is described anew, however long that takes. */
    public void runAfresh(GuardedSession session, String sql, ResultSink sink) throws SqlFailure {
        send(session, sql, widened(session, sql, true), sink);
    }

    private void send(GuardedSession session, String sql, Optional<Widened> widened, ResultSink sink)
            throws SqlFailure {
        if (widened.isPresent()) {
            Folding folding = new Folding(widened.get(), sink);
            try {
                session.run(widened.get().sql(), folding);
                return;
            } catch (SqlFailure e) {
                if (folding.width > 0 || !NOT_UNDERSTOOD.contains(e.code())) {
                    throw e;
                }
                // The description may be old, and an error must be about what the user wrote.
                catalog.forget(widened.get().keyspace(), widened.get().table().name());
            }
        }
        session.run(sql, sink);
    }

    private Optional<Widened> widened(GuardedSession session, String sql, boolean afresh) {
        ParsedSql statement = ParsedSql.of(sql, session.dialect());
        if (!(statement.tree().orElse(null) instanceof Query.Select select)
                || select.into() != null
                || !statement.key(0).equals("select")) {
            return Optional.empty();
        }
        try {
            TableName name = ResultTable.source(statement);
            String keyspace = requireNonNullElse(name.schema(), session.keyspace());
            if (keyspace.isEmpty() || SchemaCatalog.isSystem(keyspace.toLowerCase(Locale.ROOT))) {
                return Optional.empty();
            }
            if (afresh) {
                catalog.forget(keyspace, name.name());
            }
            TableStructure table = catalog.details(keyspace, name.name()).structure();
            List<Column> selected = table.columns().stream()
                    .filter(column -> selects(select, column))
                    .toList();
            boolean clocksChange =
                    selected.stream().anyMatch(column -> column.type().equals("timestamp"))
                            && (session.hasOwnZone() || !catalog.isZoneFixed());
            List<Column> added = selected.stream()
                    .filter(column -> column.type().equals("float")
                            || (clocksChange && column.type().equals("timestamp")))
                    .toList();
            int end = endOfItems(statement);
            String items = added.stream().map(column -> ", " + rest(column)).collect(joining());
            return Optional.of(new Widened(
                            sql.substring(0, end) + items + " " + sql.substring(end), select, keyspace, table, added))
                    .filter(_ -> !added.isEmpty());
        } catch (ClusterException _) {
            return Optional.empty(); // They are not one table's rows, or it is temporary or missing.
        }
    }

    private static boolean selects(Query.Select select, Column column) {
        return select.items().stream()
                .anyMatch(item -> item instanceof SelectItem.Item one
                        ? one.expression() instanceof Expression.Column named
                                && named.name().equalsIgnoreCase(column.name())
                        : !column.invisible());
    }

    private static int endOfItems(ParsedSql statement) {
        int at = 0;
        for (int depth = 0;
                at < statement.lexemes().size()
                        && !(depth == 0 && statement.key(at).equals("from"));
                at++) {
            depth += statement.key(at).equals("(") ? 1 : statement.key(at).equals(")") ? -1 : 0;
        }
        return statement.lexemes().get(at - 1).end();
    }

    /** A FLOAT as a DOUBLE, or a TIMESTAMP's offset in seconds if the clocks go back within an hour of it. */
    private static String rest(Column column) {
        String name = SqlSession.quoteName(column.name());
        return column.type().equals("float")
                ? CellForm.widened(name)
                : ("IF(TIMESTAMPDIFF(SECOND, FROM_UNIXTIME(UNIX_TIMESTAMP(%1$s) - 3600), FROM_UNIXTIME(UNIX_TIMESTAMP(%1$s) + 3600)) < 7200,"
                                + " TIMESTAMPDIFF(SECOND, '1970-01-01', %1$s) - FLOOR(UNIX_TIMESTAMP(%1$s)), NULL)")
                        .formatted(name);
    }

    /** The fewest digits from which a server, which reads them as a DOUBLE first, gets this FLOAT. */
    private static String digits(String sent, String widened) {
        float value = (float) Double.parseDouble(widened);
        if ((float) Double.parseDouble(sent) == value) {
            return sent;
        }
        BigDecimal fewest = new BigDecimal(Float.toString(value)).stripTrailingZeros();
        if ((float) fewest.doubleValue() != value || Math.abs(fewest.doubleValue()) > Float.MAX_VALUE) {
            return widened;
        }
        return sent.contains("e") ? fewest.toString().replace("E+", "e").replace('E', 'e') : fewest.toPlainString();
    }

    private static final class Folding implements ResultSink {
        private final Widened query;
        private final ResultSink sink;
        /** For a column of the result, which of the added ones completes it. */
        private final Map<Integer, Integer> completing = new HashMap<>();

        private int width;

        Folding(Widened query, ResultSink sink) {
            this.query = query;
            this.sink = sink;
        }

        @Override
        public void columns(List<ResultColumn> all) {
            width = all.size() - query.added().size();
            List<ResultColumn> shown = all.subList(0, width);
            List<Optional<Column>> sources =
                    ResultTable.matched(query.select(), query.table(), shown).orElse(List.of());
            for (int i = 0; i < sources.size(); i++) {
                String type = shown.get(i).type().toLowerCase(Locale.ROOT);
                int added = sources.get(i)
                        .filter(column -> type.startsWith(column.type()))
                        .map(query.added()::indexOf)
                        .orElse(-1);
                if (added >= 0) {
                    completing.put(i, added);
                }
            }
            sink.columns(shown);
        }

        @Override
        public void row(byte[] @Nullable [] values) {
            byte[] @Nullable [] row = Arrays.copyOf(values, width);
            completing.forEach((index, added) -> {
                byte[] cell = row[index];
                byte[] more = values[width + added];
                if (cell != null && more != null) {
                    String sent = new String(cell, US_ASCII);
                    String rest = new String(more, US_ASCII);
                    row[index] = (query.added().get(added).type().equals("float")
                                    ? digits(sent, rest)
                                    : sent
                                            + ZoneOffset.ofTotalSeconds(new BigDecimal(rest).intValue())
                                                    .getId()
                                                    .replace("Z", "+00:00"))
                            .getBytes(US_ASCII);
                }
            });
            sink.row(row);
        }

        @Override
        public void warnings(int count) {
            sink.warnings(count);
        }
    }
}
