package org.shardscope.app.workbench.editor;

import java.util.ArrayList;
import java.util.List;

/** A stretch of SQL text. Whitespace lies between tokens. */
record Token(Kind kind, int start, int end) {
    enum Kind {
        WORD,
        NUMBER,
        STRING,
        QUOTED_NAME,
        COMMENT,
        EXECUTABLE_COMMENT,
        SEMICOLON,
        SYMBOL
    }

    /** Splits any text, finished or not: an open quote or comment runs to the end. */
    static List<Token> scan(String sql) {
        List<Token> tokens = new ArrayList<>();
        int at = 0;
        while (at < sql.length()) {
            if (Character.isWhitespace(sql.charAt(at)) || sql.charAt(at) == '\uFEFF') {
                at++;
            } else {
                tokens.add(next(sql, at));
                at = tokens.getLast().end();
            }
        }
        return tokens;
    }

    String text(String sql) {
        return sql.substring(start, end);
    }

    private static Token next(String sql, int start) {
        char first = sql.charAt(start);
        if (first == '\'' || first == '"' || first == '`') {
            return new Token(first == '`' ? Kind.QUOTED_NAME : Kind.STRING, start, endOfQuoted(sql, start));
        }
        if (first == '#'
                || (sql.startsWith("--", start) && (start + 2 == sql.length() || sql.charAt(start + 2) <= ' '))) {
            int lineEnd = sql.indexOf('\n', start);
            return new Token(Kind.COMMENT, start, lineEnd < 0 ? sql.length() : lineEnd);
        }
        if (sql.startsWith("/*", start)) {
            int close = sql.indexOf("*/", start + 2);
            boolean executable = sql.startsWith("/*!", start) || sql.startsWith("/*M!", start);
            return new Token(
                    executable ? Kind.EXECUTABLE_COMMENT : Kind.COMMENT, start, close < 0 ? sql.length() : close + 2);
        }
        if (!isWordPart(first)) {
            return new Token(first == ';' ? Kind.SEMICOLON : Kind.SYMBOL, start, start + 1);
        }
        boolean number = first >= '0' && first <= '9';
        int end = start;
        while (end < sql.length() && (isWordPart(sql.charAt(end)) || (number && sql.charAt(end) == '.'))) {
            end++;
        }
        return new Token(number ? Kind.NUMBER : Kind.WORD, start, end);
    }

    private static int endOfQuoted(String sql, int start) {
        char quote = sql.charAt(start);
        int at = start + 1;
        while (at < sql.length()) {
            char c = sql.charAt(at);
            boolean doubled = c == quote && at + 1 < sql.length() && sql.charAt(at + 1) == quote;
            if (c == quote && !doubled) {
                return at + 1;
            }
            at += doubled || (c == '\\' && quote != '`') ? 2 : 1;
        }
        return sql.length();
    }

    private static boolean isWordPart(char c) {
        return Character.isLetterOrDigit(c) || c == '_' || c == '$' || c > 0x7f;
    }
}
