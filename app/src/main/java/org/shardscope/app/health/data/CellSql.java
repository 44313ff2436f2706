package org.shardscope.app.health.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.shardscope.client.sql.SqlSession.quoteName;
import static org.shardscope.client.sql.SqlSession.quoteText;

import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.sql.CellForm;

/** Columns and cells as SQL of one line, which means the same under every sql_mode. */
final class CellSql {
    private static final CharMatcher OF_NUMBERS = CharMatcher.anyOf("0123456789.-");

    private CellSql() {}

    static String name(Column column) {
        return column.isExpression() ? column.name() : quoteName(column.name());
    }

    /** With all the digits of a float. */
    static String selected(Column column) {
        return TypeFamily.of(column) == TypeFamily.FLOATING ? CellForm.widened(name(column)) : name(column);
    }

    static String equal(Column column, byte @Nullable [] cell) {
        String name = column.dataType().equals("json") ? "CAST(" + name(column) + " AS CHAR)" : name(column);
        return cell == null ? name + " IS NULL" : name + " = " + literal(column, cell);
    }

    /** The cell may come from a column of another type. */
    static String literal(Column column, byte @Nullable [] cell) {
        if (cell == null) {
            return "NULL";
        }
        String text = new String(cell, UTF_8);
        CellForm form = CellForm.ofDataType(column.dataType());
        if (form == CellForm.FLOAT || form == CellForm.DOUBLE || form == CellForm.BIT) {
            return (form == CellForm.BIT ? form : CellForm.DOUBLE)
                    .literal(cell, "binary")
                    .sql();
        }
        if (form == CellForm.NUMBER && !text.isEmpty() && OF_NUMBERS.matchesAllOf(text)) {
            return text;
        }
        // MySQL refuses to compare with the zero date as a string.
        if (form == CellForm.TEMPORAL
                && text.startsWith("0000-")
                && CharMatcher.inRange('1', '9').matchesNoneOf(text)) {
            return "0";
        }
        if (TypeFamily.of(column) == TypeFamily.BINARY
                || !Utf8.isWellFormed(cell)
                || (column.collation() == null && text.indexOf(0) >= 0)) {
            return "X'" + HexFormat.of().formatHex(cell) + "'";
        }
        return CharMatcher.javaIsoControl().matchesAnyOf(text)
                ? "_utf8mb4 X'" + HexFormat.of().formatHex(cell) + "'"
                : quoteText(text);
    }
}
