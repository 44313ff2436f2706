package org.shardscope.app.bulk;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.sqltext.BuiltInFunctions;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.client.schema.KeyOrder;
import org.shardscope.client.schema.SchemaInspector;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlResult;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.plan.read.ReadPlanner;
import org.shardscope.engine.plan.write.Volatility;
import org.shardscope.engine.sql.ColumnSpec;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Lexeme;
import org.shardscope.engine.sql.Limit;
import org.shardscope.engine.sql.OrderItem;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Script;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.value.SqlError;

/** An UPDATE or DELETE that does to each row what it would do whatever became of the others, so that chunks add up to it. */
record ChunkableStatement(
        Statement tree,
        TableExpression.Table table,
        @Nullable Expression where) {
    private static final Set<String> OF_THE_LAST_STATEMENT = Set.of("last_insert_id", "row_count", "found_rows");

    static ChunkableStatement of(String sql, Dialect dialect) throws ClusterException {
        List<Script.Piece> pieces = Script.splitFile(sql, dialect);
        if (pieces.size() != 1) {
            throw new ClusterException("Give one UPDATE or DELETE.");
        }
        Statement tree;
        try {
            tree = Parser.parse(pieces.getFirst().text(), dialect);
        } catch (SqlError e) {
            throw new ClusterException(Words.reason(e), e);
        }
        ChunkableStatement statement =
                switch (tree) {
                    case Statement.Update update ->
                        of(update, update.tables(), update.where(), update.orderBy(), update.limit(), update.with());
                    case Statement.Delete delete -> {
                        refuseIf(!delete.returning().isEmpty(), "RETURNING", "its rows would have nowhere to go");
                        yield of(
                                delete, delete.from(), delete.where(), delete.orderBy(), delete.limit(), delete.with());
                    }
                    default -> throw new ClusterException("Only an UPDATE or a DELETE can run in chunks.");
                };
        statement.checkExpressions();
        return statement;
    }

    private static ChunkableStatement of(
            Statement tree,
            List<TableExpression> tables,
            @Nullable Expression where,
            List<OrderItem> order,
            @Nullable Limit limit,
            Statement.Ctes with)
            throws ClusterException {
        refuseIf(limit != null, "LIMIT", "each chunk would have the limit to itself");
        refuseIf(!order.isEmpty(), "ORDER BY", "they go in the order of the key");
        refuseIf(
                !with.list().isEmpty() || !Rewriter.find(tree, Query.With.class).isEmpty(),
                "WITH",
                "each chunk would compute it anew");
        refuseIf(
                tables.size() > 1 || !(tables.getFirst() instanceof TableExpression.Table),
                "a join",
                "they walk one table. Use a subquery");
        return new ChunkableStatement(tree, (TableExpression.Table) tables.getFirst(), where);
    }

    private void checkExpressions() throws ClusterException {
        for (Expression part : Rewriter.find(tree, Expression.class)) {
            refuseIf(
                    part instanceof Expression.UserVariable || part instanceof Expression.Assign,
                    "a user variable",
                    "they run on a session of their own");
            refuseIf(
                    part instanceof Expression.Parameter || part instanceof Expression.Argument,
                    "a parameter",
                    "nothing gives it a value");
            refuseIf(
                    OF_THE_LAST_STATEMENT.contains(functionOf(part)),
                    functionOf(part).toUpperCase(Locale.ROOT) + "()",
                    "each is a statement of its own");
        }
        refuseIf(Volatility.carriesOverRows(tree), "RAND with a seed, or ROWNUM", "each chunk would start it anew");
    }

    /** Refuses what only the table, and what else the statement reads, can show. */
    void check(BulkTable target, KeyOrder order, SqlSession session) throws ClusterException {
        if (tree instanceof Statement.Update update) {
            for (TableStructure.Column key : order.columns()) {
                refuseIf(
                        mayChange(update, target, key.name()),
                        "a change of " + key.name(),
                        "it is in the key that orders them, so a row could be met twice");
            }
            for (String key : target.vschema().stream()
                    .flatMap(known -> known.vindexes().stream().limit(1))
                    .flatMap(vindex -> vindex.columns().stream())
                    .toList()) {
                refuseIf(
                        mayChange(update, target, key),
                        "a change of " + key,
                        "it is the sharding key, so a row could be met again on another shard");
            }
        }
        for (TableExpression.Table read : Rewriter.find(tree, TableExpression.Table.class).stream()
                .skip(1)
                .toList()) {
            String name = read.name().name();
            refuseIf(
                    name.equalsIgnoreCase(table.name().name()) || name.equalsIgnoreCase(target.name()),
                    "a subquery on " + name,
                    "it would see what earlier chunks did");
            String definition =
                    new SchemaInspector(session, requireNonNullElse(read.name().schema(), "")).definition(name);
            refuseIf(
                    CreateTable.shown(definition, target.dialect()).isEmpty(),
                    "a subquery on the view " + name,
                    "it may see what earlier chunks did");
        }
        if (BuiltInFunctions.callsAnother(tree)) {
            List<String> stored = session.query(
                            "SELECT LOWER(ROUTINE_NAME) FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = DATABASE()")
                    .column(0);
            for (Expression.Call call : Rewriter.find(tree, Expression.Call.class)) {
                refuseIf(
                        call.schema() != null || stored.contains(call.name()),
                        "the stored function " + call.name(),
                        "it may see what earlier chunks did");
            }
        }
    }

    /** Also where the server changes the column by itself: one that is generated from another, or has ON UPDATE. */
    private static boolean mayChange(Statement.Update update, BulkTable target, String column) {
        Predicate<String> assigned = name -> update.assignments().stream()
                .anyMatch(set -> set.column().name().equalsIgnoreCase(name));
        return assigned.test(column)
                || target.definition().partOf(column).stream()
                        .anyMatch(part -> ((ColumnSpec) part.element()).generatedSql() != null
                                || Lexeme.scan(part.sql(), target.dialect()).stream()
                                        .anyMatch(word -> word.key().equals("update")));
    }

    private static void refuseIf(boolean found, String what, String why) throws ClusterException {
        if (found) {
            throw new ClusterException("Chunks cannot do " + what + ": " + why + ".");
        }
    }

    private static String functionOf(Expression part) {
        return switch (part) {
            case Expression.Call call -> call.name();
            case Expression.KeywordCall call -> call.name();
            default -> "";
        };
    }

    /** One statement has one NOW(), so all its chunks get the server's time of this moment. */
    ChunkableStatement withClockStopped(SqlSession session, BulkTable target) throws SqlFailure {
        List<Expression> clocks = Rewriter.find(tree, Expression.class).stream()
                .filter(part -> ReadPlanner.CLOCK_FUNCTIONS.contains(functionOf(part)))
                .filter(part -> !functionOf(part).equals("unix_timestamp")
                        || part.children().isEmpty())
                .distinct()
                .toList();
        if (clocks.isEmpty()) {
            return this;
        }
        // With no table, vtgate would read its own clock in its own time zone.
        SqlResult.Rows now = session.query(clocks.stream()
                .map(Printer::print)
                .collect(joining(", ", "SELECT ", " FROM " + target.sqlName() + " LIMIT 1")));
        Rewriter stop = Rewriter.ofExpressions(part -> {
            int at = now.rows().isEmpty() ? -1 : clocks.indexOf(part);
            return at < 0
                    ? part
                    : switch (now.columns().get(at).type()) {
                        case "DATETIME", "TIMESTAMP" ->
                            Literal.temporal(
                                    Literal.Kind.TIMESTAMP, now.column(at).getFirst());
                        case "DATE" ->
                            Literal.temporal(Literal.Kind.DATE, now.column(at).getFirst());
                        case "TIME" ->
                            Literal.temporal(Literal.Kind.TIME, now.column(at).getFirst());
                        default -> Literal.of(new BigDecimal(now.column(at).getFirst()));
                    };
        });
        return new ChunkableStatement(stop.statement(tree), table, where == null ? null : stop.expression(where));
    }

    /** The terms of the WHERE that name only the key and constants, as SQL. No chunk outside them need be walked. */
    List<String> termsOn(KeyOrder order) {
        Rewriter bare = Rewriter.ofExpressions(part -> part instanceof Column column ? Column.of(column.name()) : part);
        return Expressions.conjuncts(where).stream()
                .filter(term -> !Expressions.contains(
                        term,
                        part -> part instanceof Column column
                                ? !order.columns().getFirst().name().equalsIgnoreCase(column.name())
                                : Expressions.subquery(part) != null
                                        || !functionOf(part).isEmpty()))
                .map(term -> "(" + Printer.print(bare.expression(term)) + ")")
                .toList();
    }

    /** The statement for the rows of one chunk. Under IS TRUE its own condition cannot route it to another shard. */
    String within(String chunk, Dialect dialect) {
        Expression both = Expressions.and(
                where == null ? null : new Expression.Is(where, false, Expression.Is.Truth.TRUE),
                Parser.parseExpression(chunk, dialect));
        return Printer.print(
                tree instanceof Statement.Update update
                        ? update.withFilter(both, List.of(), null)
                        : ((Statement.Delete) tree).withFilter(both, List.of(), null));
    }
}
