package org.shardscope.engine.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.shardscope.engine.value.SqlError;

/** Cuts SQL into tokens on demand, and reads or skips each version comment as the dialect's server would. */
final class Lexer {
    private static final List<String> LONG_SYMBOLS =
            List.of("<=>", "->>", "<=", ">=", "<>", "!=", "<<", ">>", "&&", "||", ":=", "->", "@@");
    private static final String[] SHORT_SYMBOLS =
            IntStream.range(0, 128).mapToObj(Character::toString).toArray(String[]::new);
    private static final int NEAR_LENGTH = 80;

    private record Range(int start, int end) {}

    private final String sql;
    private final Dialect dialect;
    /** Version comment marks and skipped version comments, which the server leaves out of column names. */
    private final List<Range> hidden = new ArrayList<>();

    private List<String> comments = List.of();
    private int position;
    private int lastNameEnd = -1;
    private int lastDotEnd = -1;
    private boolean inVersionComment;

    Lexer(String sql, Dialect dialect) {
        this.sql = sql;
        this.dialect = dialect;
    }

    Token next() {
        comments = List.of();
        skipBlanks();
        if (position >= sql.length()) {
            if (inVersionComment) {
                throw syntaxError(position);
            }
            return token(Token.Kind.END, "", "", position);
        }
        char c = at(position);
        if (c == '\'' || c == '"' || c == '`') {
            return quoted(Characters.quotesName(c, dialect) ? Token.Kind.NAME : Token.Kind.STRING, position);
        }
        if (position != lastDotEnd
                && (Characters.isDigit(c)
                        || (c == '.' && position != lastNameEnd && Characters.isDigit(at(position + 1))))) {
            return number();
        }
        if (Characters.isWordPart(c)) {
            return at(position + 1) == '\'' && position != lastDotEnd ? prefixedString() : word();
        }
        return symbol(c);
    }

    /** The text between two offsets as the server would show it. */
    String source(int start, int end) {
        int first = hidden.size();
        while (first > 0 && hidden.get(first - 1).start() >= start) {
            first--;
        }
        StringBuilder text = new StringBuilder(end - start);
        int from = start;
        for (int i = first; i < hidden.size() && hidden.get(i).end() <= end; i++) {
            text.append(sql, from, hidden.get(i).start());
            from = hidden.get(i).end();
        }
        return text.append(sql, from, end).toString();
    }

    SqlError syntaxError(int offset) {
        long line = 1 + sql.chars().limit(offset).filter(c -> c == '\n').count();
        String near = sql.substring(offset, Math.min(sql.length(), offset + NEAR_LENGTH));
        return SqlError.syntax(near, line);
    }

    private void skipBlanks() {
        while (true) {
            char c = at(position);
            if (Characters.isSpace(c)) {
                position++;
            } else if (Characters.startsLineComment(sql, position)) {
                position = Characters.lineEnd(sql, position);
            } else if (c == '/' && at(position + 1) == '*') {
                blockComment();
            } else if (inVersionComment && c == '*' && at(position + 1) == '/') {
                inVersionComment = false;
                hideUpTo(position + 2);
            } else {
                return;
            }
        }
    }

    private void blockComment() {
        boolean mariaDbOnly = dialect.isMariaDb() && sql.startsWith("/*M!", position);
        if (mariaDbOnly || at(position + 2) == '!') {
            versionComment(position + (mariaDbOnly ? 4 : 3), mariaDbOnly);
            return;
        }
        int end = commentEnd(position + 2);
        if (at(position + 2) == '+' || sql.startsWith(Directives.PREFIX, position)) {
            if (comments.isEmpty()) {
                comments = new ArrayList<>();
            }
            comments.add(sql.substring(position, end));
        }
        position = end;
    }

    private void versionComment(int body, boolean mariaDbOnly) {
        int digits = Math.min(6, digitsEnd(body) - body);
        if (digits == 6 && !dialect.isMariaDb() && !Characters.isSpace(at(body + 6))) {
            digits = 5;
        }
        int versionEnd = digits < 5 ? body : body + digits;
        int version = digits < 5 ? 0 : Integer.parseInt(sql, body, versionEnd, 10);
        boolean forMysqlOnly = dialect.isMariaDb() && !mariaDbOnly && version >= 50700 && version <= 99999;
        if (version <= dialect.version() && !forMysqlOnly) {
            inVersionComment = true;
            hideUpTo(versionEnd);
            return;
        }
        // A skipped version comment may hold plain comments.
        int end = versionEnd;
        while (!sql.startsWith("*/", end)) {
            if (end >= sql.length()) {
                throw syntaxError(position);
            }
            end = sql.startsWith("/*", end) ? commentEnd(end + 2) : end + 1;
        }
        hideUpTo(end + 2);
    }

    private int commentEnd(int from) {
        int close = sql.indexOf("*/", from);
        if (close < 0) {
            throw syntaxError(position);
        }
        return close + 2;
    }

    private void hideUpTo(int end) {
        hidden.add(new Range(position, end));
        position = end;
    }

    private Token quoted(Token.Kind kind, int open) {
        char quote = at(open);
        boolean escapes = Characters.hasEscapes(quote, dialect);
        int end = Characters.quoteEnd(sql, open, escapes);
        if (end < 0) {
            throw syntaxError(position);
        }
        return token(kind, "", Characters.unquote(sql.substring(open + 1, end - 1), quote, escapes), end);
    }

    private Token prefixedString() {
        return switch (at(position)) {
            case 'n', 'N' -> quoted(Token.Kind.NATIONAL_STRING, position + 1);
            case 'x', 'X' -> quotedDigits(Token.Kind.HEX, 16);
            case 'b', 'B' -> quotedDigits(Token.Kind.BIT, 2);
            default -> word();
        };
    }

    private Token quotedDigits(Token.Kind kind, int radix) {
        int start = position + 2;
        int close = sql.indexOf('\'', start);
        if (close < 0 || !areDigits(start, close, radix) || (radix == 16 && (close - start) % 2 != 0)) {
            throw syntaxError(position);
        }
        return token(kind, "", sql.substring(start, close), close + 1);
    }

    private Token number() {
        int end = digitsEnd(position);
        boolean fraction = at(end) == '.';
        if (fraction) {
            end = digitsEnd(end + 1);
        }
        if (at(end) == 'e' || at(end) == 'E') {
            int exponent = at(end + 1) == '+' || at(end + 1) == '-' ? end + 2 : end + 1;
            if (Characters.isDigit(at(exponent))) {
                return plain(Token.Kind.FLOAT, digitsEnd(exponent));
            }
            if (fraction) {
                throw syntaxError(position);
            }
        }
        if (fraction || !Characters.isWordPart(at(end))) {
            return plain(fraction ? Token.Kind.DECIMAL : Token.Kind.INTEGER, end);
        }
        end = Characters.wordEnd(sql, end);
        int radix = sql.startsWith("0x", position) ? 16 : sql.startsWith("0b", position) ? 2 : 0;
        if (radix != 0 && end > position + 2 && areDigits(position + 2, end, radix)) {
            return token(radix == 16 ? Token.Kind.HEX : Token.Kind.BIT, "", sql.substring(position + 2, end), end);
        }
        return word();
    }

    private Token word() {
        int end = Characters.wordEnd(sql, position);
        lastNameEnd = end;
        if (position == lastDotEnd || (at(end) == '.' && Characters.isWordPart(at(end + 1)))) {
            return plain(Token.Kind.NAME, end);
        }
        String word = sql.substring(position, end);
        return token(Token.Kind.WORD, word.toLowerCase(Locale.ROOT), word, end);
    }

    private Token symbol(char c) {
        char next = at(position + 1);
        if (c == '@' && next != '@') {
            return userVariable(next);
        }
        if (c == ':' && Characters.isWordPart(next)) {
            int end = Characters.wordEnd(sql, position + 1);
            return token(Token.Kind.ARGUMENT, "", sql.substring(position + 1, end), end);
        }
        if (c == '\\' && next == 'N' && dialect.isMariaDb()) {
            return token(Token.Kind.WORD, "null", "null", position + 2);
        }
        if (c == '!' && next == '!' && !dialect.isMariaDb()) {
            // MySQL reads the pair as one sign, so there !!a is NOT a.
            return token(Token.Kind.SYMBOL, "!", "!", position + 2);
        }
        if (c == '.') {
            lastDotEnd = position + 1;
        } else if ("<>-!&|:@".indexOf(c) >= 0) {
            for (String symbol : LONG_SYMBOLS) {
                if (sql.startsWith(symbol, position)) {
                    return token(Token.Kind.SYMBOL, symbol, symbol, position + symbol.length());
                }
            }
        }
        return token(Token.Kind.SYMBOL, SHORT_SYMBOLS[c], SHORT_SYMBOLS[c], position + 1);
    }

    private Token userVariable(char first) {
        if (first == '\'' || first == '"' || first == '`') {
            return quoted(Token.Kind.USER_VARIABLE, position + 1);
        }
        int end = position + 1;
        while (Characters.isWordPart(at(end)) || at(end) == '.') {
            end++;
        }
        return token(Token.Kind.USER_VARIABLE, "", sql.substring(position + 1, end), end);
    }

    private int digitsEnd(int from) {
        int end = from;
        while (Characters.isDigit(at(end))) {
            end++;
        }
        return end;
    }

    private boolean areDigits(int start, int end, int radix) {
        for (int i = start; i < end; i++) {
            if (at(i) >= 0x80 || Character.digit(at(i), radix) < 0) {
                return false;
            }
        }
        return true;
    }

    private Token plain(Token.Kind kind, int end) {
        return token(kind, "", sql.substring(position, end), end);
    }

    private Token token(Token.Kind kind, String key, String value, int end) {
        Token token = new Token(kind, key, value, position, end, comments);
        position = end;
        return token;
    }

    private char at(int index) {
        return Characters.at(sql, index);
    }
}
