package org.shardscope.engine.sql;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Expression.Literal;

/** A statement's text with holes where some of its integers and strings stood. Text that fits it has the same tokens. */
public final class Stencil {
    /** The text before each hole, and that after the last. */
    private final String[] fixed;

    private final boolean[] isText;
    private final boolean escapes;

    private Stencil(String[] fixed, boolean[] isText, boolean escapes) {
        this.fixed = fixed;
        this.isText = isText;
        this.escapes = escapes;
    }

    /** Cuts out the values. Null unless each is spelt by just one token, and they come in this order. */
    public static @Nullable Stencil cut(String sql, Dialect dialect, List<Literal> values) {
        List<String> spellings = values.stream().map(Literal::sql).toList();
        String[] fixed = new String[values.size() + 1];
        boolean[] isText = new boolean[values.size()];
        int holes = 0;
        int from = 0;
        Lexer lexer = new Lexer(sql, dialect);
        for (Token token = lexer.next(); token.kind() != Token.Kind.END; token = lexer.next()) {
            boolean text = token.kind() == Token.Kind.STRING && sql.charAt(token.start()) == '\'';
            int value = text || token.kind() == Token.Kind.INTEGER
                    ? spellings.indexOf(sql.substring(token.start(), token.end()))
                    : -1;
            if (value >= 0) {
                // In "/*!50000" the version's digits and a value's cannot be told apart.
                if (value != holes
                        || sql.lastIndexOf("/*!", token.start()) >= 0
                        || sql.lastIndexOf("/*M!", token.start()) >= 0) {
                    return null;
                }
                isText[holes] = text;
                fixed[holes++] = sql.substring(from, token.start());
                from = token.end();
            }
        }
        fixed[holes] = sql.substring(from);
        return holes < values.size() ? null : new Stencil(fixed, isText, Characters.hasEscapes('\'', dialect));
    }

    /** The same for texts that differ only in their integers and strings. */
    public static int hash(String sql) {
        int hash = 0;
        boolean inWord = false;
        for (int i = 0; i < sql.length(); i++) {
            char c = sql.charAt(i);
            if (c == '\'') {
                i = Math.max(i, Characters.quoteEnd(sql, i, true) - 1);
                inWord = false;
            } else if (inWord || !Characters.isDigit(c)) {
                hash = 31 * hash + c;
                inWord = Characters.isWordPart(c);
            }
        }
        return hash ^ (hash >>> 16);
    }

    /** What the text has in the holes, or null if it does not fit. */
    public @Nullable List<Literal> match(String sql) {
        List<Literal> values = new ArrayList<>(isText.length);
        int at = 0;
        for (int hole = 0; hole < isText.length; hole++) {
            if (!sql.startsWith(fixed[hole], at)) {
                return null;
            }
            at += fixed[hole].length();
            Literal value = isText[hole] ? text(sql, at) : integer(sql, at);
            if (value == null) {
                return null;
            }
            values.add(value);
            at += value.sql().length();
        }
        String last = fixed[isText.length];
        return sql.length() == at + last.length() && sql.startsWith(last, at) ? values : null;
    }

    /** The text with these values in the holes. */
    public String fill(List<Literal> values) {
        StringBuilder sql = new StringBuilder(fixed[0]);
        for (int hole = 0; hole < isText.length; hole++) {
            sql.append(values.get(hole).sql()).append(fixed[hole + 1]);
        }
        return sql.toString();
    }

    private @Nullable Literal text(String sql, int start) {
        int end = Characters.at(sql, start) == '\'' ? Characters.quoteEnd(sql, start, escapes) : -1;
        if (end < 0) {
            return null;
        }
        String value = Characters.unquote(sql.substring(start + 1, end - 1), '\'', escapes);
        return new Literal(Literal.Kind.STRING, sql.substring(start, end), value, null);
    }

    private static @Nullable Literal integer(String sql, int start) {
        int end = start;
        while (Characters.isDigit(Characters.at(sql, end))) {
            end++;
        }
        return end == start ? null : Literal.number(Literal.Kind.INTEGER, sql.substring(start, end));
    }
}
