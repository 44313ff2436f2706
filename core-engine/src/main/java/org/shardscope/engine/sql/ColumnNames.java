package org.shardscope.engine.sql;

import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Literal;

/** How a server names a result column that has no alias. */
final class ColumnNames {
    private static final int MAX_BYTES = 255;

    private ColumnNames() {}

    static String implicit(Expression expression, @Nullable String sourceText) {
        if (expression instanceof Column column) {
            return column.name();
        }
        if (expression instanceof Literal literal) {
            String own = ownName(literal);
            if (own != null || sourceText == null) {
                return clean(own != null ? own : literal.sql());
            }
        }
        return sourceText == null ? "" : clean(sourceText);
    }

    /** Some literals name themselves, whatever brackets or signs stand around them. */
    private static @Nullable String ownName(Literal literal) {
        return switch (literal.kind()) {
            case NULL -> "NULL";
            case BOOLEAN -> literal.value().equals("1") ? "TRUE" : "FALSE";
            case STRING -> literal.value();
            case INTEGER, DECIMAL, FLOAT -> literal.sql().startsWith("-") ? null : literal.sql();
            case HEX, BIT, DATE, TIME, TIMESTAMP -> null;
        };
    }

    /** Names are utf8mb3, start with a visible character, and are cut to a fixed length. */
    private static String clean(String text) {
        StringBuilder name = new StringBuilder();
        int bytes = 0;
        for (int i = 0; i < text.length(); ) {
            int point = text.codePointAt(i);
            i += Character.charCount(point);
            if (name.isEmpty() && (point <= ' ' || point == 0x7F)) {
                continue;
            }
            char c = point > 0xFFFF || Character.isSurrogate((char) point) ? '?' : (char) point;
            String shown = c == 0 ? "\\x00" : String.valueOf(c);
            bytes += c < 0x80 ? shown.length() : c < 0x800 ? 2 : 3;
            if (bytes > MAX_BYTES) {
                break;
            }
            name.append(shown);
        }
        return name.toString();
    }
}
