package org.shardscope.engine.sql;

/** The lexical rules that the lexer and the script splitter share. */
final class Characters {
    private Characters() {}

    static char at(String text, int index) {
        return index < text.length() ? text.charAt(index) : 0;
    }

    static boolean isSpace(char c) {
        return c == ' ' || (c >= '\t' && c <= '\r');
    }

    static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    static boolean isWordPart(char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || isDigit(c) || c == '_' || c == '$' || c >= 0x80;
    }

    static int wordEnd(String text, int from) {
        int end = from;
        while (isWordPart(at(text, end))) {
            end++;
        }
        return end;
    }

    /** Two dashes start a comment only before a space or control character, so {@code 1--1} is a subtraction. */
    static boolean startsLineComment(String text, int index) {
        char c = at(text, index);
        return c == '#'
                || (c == '-'
                        && at(text, index + 1) == '-'
                        && (at(text, index + 2) <= ' ' || at(text, index + 2) == 0x7F));
    }

    static int lineEnd(String text, int from) {
        int end = text.indexOf('\n', from);
        return end < 0 ? text.length() : end;
    }

    static boolean quotesName(char quote, Dialect dialect) {
        return quote == '`' || (quote == '"' && dialect.has(Dialect.Mode.ANSI_QUOTES));
    }

    static boolean hasEscapes(char quote, Dialect dialect) {
        return !quotesName(quote, dialect) && !dialect.has(Dialect.Mode.NO_BACKSLASH_ESCAPES);
    }

    /** The index after the quote that closes the one at {@code start}, or -1. */
    static int quoteEnd(String text, int start, boolean escapes) {
        char quote = text.charAt(start);
        for (int i = start + 1; i < text.length(); i++) {
            char c = text.charAt(i);
            if ((c == '\\' && escapes) || (c == quote && at(text, i + 1) == quote)) {
                i++;
            } else if (c == quote) {
                return i + 1;
            }
        }
        return -1;
    }

    static String unquote(String body, char quote, boolean escapes) {
        if (body.indexOf(quote) < 0 && body.indexOf('\\') < 0) {
            return body;
        }
        StringBuilder value = new StringBuilder(body.length());
        for (int i = 0; i < body.length(); i++) {
            char c = body.charAt(i);
            if (c == '\\' && escapes) {
                char escaped = body.charAt(++i);
                switch (escaped) {
                    case '0' -> value.append('\0');
                    case 'b' -> value.append('\b');
                    case 'n' -> value.append('\n');
                    case 'r' -> value.append('\r');
                    case 't' -> value.append('\t');
                    case 'Z' -> value.append((char) 26);
                    case '%', '_' -> value.append('\\').append(escaped);
                    default -> value.append(escaped);
                }
            } else {
                value.append(c);
                i += c == quote ? 1 : 0;
            }
        }
        return value.toString();
    }
}
