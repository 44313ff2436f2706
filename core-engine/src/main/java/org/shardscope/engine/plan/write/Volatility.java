package org.shardscope.engine.plan.write;

import java.util.Set;
import java.util.stream.Stream;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.read.ReadPlanner;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Lexeme;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Statement;

/** Finds what would come out differently on each copy of a reference table. */
public final class Volatility {
    private static final Set<String> FUNCTIONS = Set.of(
            "rand",
            "random_bytes",
            "uuid",
            "uuid_short",
            "uuid_v4",
            "uuid_v7",
            "sys_guid",
            "sysdate",
            "connection_id",
            "last_insert_id",
            "encrypt");

    private Volatility() {}

    /** Whether one row of the statement leaves something for the next, so that one server must do them all, in order. */
    public static boolean carriesOverRows(Statement statement) {
        return Rewriter.find(statement, Expression.Call.class).stream().anyMatch(References::carriesOverRows);
    }

    public static boolean setsInsertId(Statement statement) {
        return Rewriter.find(statement, Expression.Call.class).stream().anyMatch(References::setsInsertId);
    }

    /** Whether the statement, or a default of the table that it writes, calls a function such as RAND. */
    public static boolean affects(Statement statement, Table table) {
        return Rewriter.find(statement, Expression.Call.class).stream()
                        .anyMatch(call -> FUNCTIONS.contains(call.name()))
                || !Rewriter.find(statement, Expression.SystemVariable.class).isEmpty()
                || table.columns().stream()
                        .anyMatch(column -> column.defaultSql() instanceof String sql && isRandom(sql));
    }

    /** Whether a column's default may differ from server to server at one and the same time. */
    public static boolean isRandom(String defaultSql) {
        return words(defaultSql).anyMatch(word -> FUNCTIONS.contains(word) || word.equals("@@"));
    }

    public static boolean readsClock(String defaultSql) {
        return words(defaultSql).anyMatch(ReadPlanner.CLOCK_FUNCTIONS::contains);
    }

    private static Stream<String> words(String sql) {
        return Lexeme.scan(sql, Dialect.DEFAULT).stream().map(Lexeme::key);
    }
}
