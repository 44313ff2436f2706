package org.shardscope.engine.sql;

import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Parameter;
import org.shardscope.engine.sql.SelectItem.Item;

/** How a server names a result column that has no alias. */
final class ColumnNames {
    private static final int MAX_BYTES = 255;

    private ColumnNames() {}

    static String implicit(Expression expression, @Nullable String sourceText) {
        if (expression instanceof Column column) {
            return column.name();
        }
        if (expression instanceof Parameter) {
            return "?";
        }
        if (expression instanceof Literal literal) {
            String own = ownName(literal);
            if (own != null || sourceText == null) {
                return clean(own != null ? own : literal.sql());
            }
        }
        return sourceText == null ? "" : clean(sourceText);
    }

    /** The item for an expression typed with no alias. The two servers name a few literals differently. */
    static Item unaliased(Expression expression, String sourceText, Dialect dialect) {
        if (expression instanceof Literal literal) {
            if (literal.kind() == Literal.Kind.BOOLEAN && dialect.isMariaDb()) {
                return new Item(literal, null, literal.sql().toUpperCase(Locale.ROOT));
            }
            if (literal.kind() == Literal.Kind.STRING && !dialect.isMariaDb()) {
                String name = clean(trimStart(firstString(literal, dialect)).split("\0", 2)[0]);
                return new Item(literal, name.equals(clean(literal.value())) ? null : name, sourceText);
            }
        }
        return new Item(expression, null, sourceText);
    }

    static String trimStart(String name) {
        int start = 0;
        while (start < name.length() && (name.charAt(start) <= ' ' || name.charAt(start) == 0x7F)) {
            start++;
        }
        return name.substring(start);
    }

    private static String firstString(Literal literal, Dialect dialect) {
        Lexer lexer = new Lexer(literal.sql(), dialect);
        Token first = lexer.next();
        return (first.kind() == Token.Kind.WORD ? lexer.next() : first).value();
    }

    /** Some literals name themselves, whatever brackets or signs stand around them. */
    private static @Nullable String ownName(Literal literal) {
        return switch (literal.kind()) {
            case NULL -> "NULL";
            case STRING -> literal.value();
            case INTEGER, DECIMAL, FLOAT -> literal.sql().startsWith("-") ? null : literal.sql();
            case BOOLEAN, HEX, BIT, DATE, TIME, TIMESTAMP -> null;
        };
    }

    /** Names are utf8mb3, start with a visible character, and are cut to a fixed length. */
    private static String clean(String source) {
        String text = trimStart(source);
        StringBuilder name = new StringBuilder();
        int bytes = 0;
        for (int i = 0; i < text.length(); ) {
            int point = text.codePointAt(i);
            i += Character.charCount(point);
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
