package org.shardscope.app.workbench.rows;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.sql.ResultColumn;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.sql.CellForm;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Printer;

/** A result's cell as SQL that means the same under every sql_mode. */
public final class ResultSql {
    /** Clients and editors change or refuse these inside a quoted string. */
    private static final Pattern FRAGILE = Pattern.compile("[\\x00-\\x08\\x0B-\\x1F]");

    private static final Pattern ZERO_DATE = Pattern.compile("0000-00-00[ 0:.]*");

    private static final Pattern OFFSET = Pattern.compile("[+-]\\d\\d:\\d\\d$");

    private ResultSql() {}

    /** The offset that follows a TIMESTAMP in the hour that the clocks repeat. No literal has it, as MariaDB reads none. */
    public static Optional<String> offset(ResultColumn column, byte @Nullable [] value) {
        return value == null || !column.type().equals("TIMESTAMP")
                ? Optional.empty()
                : OFFSET.matcher(column.text(value))
                        .results()
                        .map(MatchResult::group)
                        .findFirst();
    }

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
                String text = column.text(value).replace(offset(column, value).orElse(""), "");
                yield (FRAGILE.matcher(text).find()
                                ? Expression.Literal.encoded("utf8mb4", value)
                                : Expression.Literal.string(text))
                        .sql();
            }
        };
    }

    /** The same for a session whose time zone is UTC. {@code zone} is SQL for the zone in which the cell was read. */
    static String inUtc(ResultColumn column, byte @Nullable [] value, String zone) {
        return value == null
                        || !column.type().equals("TIMESTAMP")
                        || ZERO_DATE.matcher(column.text(value)).matches()
                ? literal(column, value)
                : "CONVERT_TZ(%s, %s, '+00:00')"
                        .formatted(
                                literal(column, value),
                                offset(column, value).map(SqlSession::quoteText).orElse(zone));
    }

    /** A condition for the rows whose column of that name shows this value. */
    public static String equal(String name, ResultColumn column, byte @Nullable [] value) {
        String quoted = Printer.identifier(name);
        if (value == null) {
            return quoted + " IS NULL";
        }
        if (column.type().startsWith("FLOAT")
                && new BigDecimal(column.text(value)).stripTrailingZeros().precision() > 6) {
            return quoted + " = " + CellForm.FLOAT.literal(value, "").sql();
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
