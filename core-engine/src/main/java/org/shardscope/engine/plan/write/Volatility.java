package org.shardscope.engine.plan.write;

import java.util.Locale;
import java.util.Set;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.sql.Expression;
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
            "encrypt");

    private Volatility() {}

    /** Whether the statement, or a default of the table that it writes, calls a function such as RAND. */
    public static boolean affects(Statement statement, Table table) {
        return Rewriter.find(statement, Expression.Call.class).stream()
                        .anyMatch(call -> FUNCTIONS.contains(call.name()))
                || !Rewriter.find(statement, Expression.SystemVariable.class).isEmpty()
                || table.columns().stream()
                        .map(column -> String.valueOf(column.defaultSql()).toLowerCase(Locale.ROOT))
                        .anyMatch(sql -> FUNCTIONS.stream().anyMatch(function -> sql.contains(function + "(")));
    }
}
