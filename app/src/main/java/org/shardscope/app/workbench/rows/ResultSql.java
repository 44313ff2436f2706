package org.shardscope.app.workbench.rows;

import java.math.BigInteger;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.sql.ResultColumn;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Printer;

/** A result's cell as SQL that means the same under every sql_mode. */
public final class ResultSql {
    /** Clients and editors change or refuse these inside a quoted string. */
    private static final Pattern FRAGILE = Pattern.compile("[\\x00-\\x08\\x0B-\\x1F]");

    private static final Pattern ZERO_DATE = Pattern.compile("0000-00-00[ 0:.]*");

    private ResultSql() {}

    public static String literal(ResultColumn column, byte @Nullable [] value) {
        if (value == null) {
            return "NULL";
        }
        return switch (column.kind()) {
            // As an integer, minus zero would lose its sign. A vindex would hash the zeros of ZEROFILL.
            case NUMBER ->
                column.text(value).equals("-0") ? "-0e0" : column.text(value).replaceFirst("^0+(?=\\d)", "");
            case BINARY ->
                column.type().equals("BIT")
                        ? new BigInteger(1, value).toString()
                        : "x'" + HexFormat.of().formatHex(value) + "'";
            case TEXT -> {
                String text = column.text(value);
                yield (FRAGILE.matcher(text).find()
                                ? Expression.Literal.encoded("utf8mb4", value)
                                : Expression.Literal.string(text))
                        .sql();
            }
        };
    }

    /** A condition for the rows whose column of that name shows this value. */
    public static String equal(String name, ResultColumn column, byte @Nullable [] value) {
        String quoted = Printer.identifier(name);
        if (value == null) {
            return quoted + " IS NULL";
        }
        if (column.type().startsWith("FLOAT") || column.type().equals("JSON")) {
            return "CAST(" + quoted + " AS CHAR) = " + SqlSession.quoteText(column.text(value));
        }
        // MySQL refuses the zero date as a string where its mode would not store one.
        boolean zeroDate = column.kind() == ResultColumn.Kind.TEXT
                && !ColumnOrder.needsCollation(column)
                && ZERO_DATE.matcher(column.text(value)).matches();
        return quoted + " = " + (zeroDate ? "0" : literal(column, value));
    }
}
