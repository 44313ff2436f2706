package org.shardscope.engine.gateway.session.charset;

import java.math.BigDecimal;
import java.math.BigInteger;
import org.shardscope.collations.Collation;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.value.ColumnType;
import org.shardscope.engine.value.SqlText;
import org.shardscope.engine.wire.Row;

/** Writes values that a server gave back as SQL that gives them again. */
public final class ValuesAsSql {
    private ValuesAsSql() {}

    public static Literal unsigned(long bits) {
        return Literal.of(new BigInteger(Long.toUnsignedString(bits)));
    }

    /** A value with the type that a user variable would keep: integer, decimal, double, or string with collation. */
    public static String forUserVariable(Row row, int column, ColumnType type, ServerProfile server) {
        byte[] bytes = row.bytes(column);
        if (bytes == null) {
            return "NULL";
        }
        String text = SqlText.decode(bytes);
        return switch (type.type()) {
            case TINY, SHORT, INT24, LONG, LONGLONG, YEAR ->
                type.has(ColumnType.UNSIGNED_FLAG) ? "CAST(" + text + " AS UNSIGNED)" : text;
            case DECIMAL, OLD_DECIMAL -> text.contains(".") ? text : "CAST(" + text + " AS DECIMAL(65))";
            case FLOAT, DOUBLE -> Literal.of(Double.parseDouble(text)).sql();
            case BIT -> new BigInteger(1, bytes).toString();
            case DATE, NEW_DATE, TIME, DATETIME, TIMESTAMP ->
                Literal.string(text).sql();
            case JSON -> Literal.encoded("utf8mb4", bytes).sql() + " COLLATE utf8mb4_bin";
            default -> {
                Collation collation = server.collation(type.collationId());
                String string =
                        Literal.compact(collation.characterSet().name(), bytes).sql();
                yield collation.characterSet().isBinary() ? string : string + " COLLATE " + collation.name();
            }
        };
    }

    public static Literal forSystemVariable(Row row, int column, ColumnType type) {
        String text = row.text(column);
        if (text == null) {
            return Literal.NULL;
        }
        return switch (type.type()) {
            case TINY, SHORT, INT24, LONG, LONGLONG, DECIMAL, OLD_DECIMAL, FLOAT, DOUBLE ->
                Literal.of(new BigDecimal(text));
            default -> Literal.string(text);
        };
    }
}
