package org.shardscope.engine.sql;

/**
 * A statement's text without its values, found in one pass and without parsing. Any text will do, whole or not.
 *
 * <p>Literals become {@code ?}, white space is evened out, and comments go, but for Vitess's directives.
 */
public final class Fingerprint {
    private final String sql;
    private final Dialect dialect;
    private final boolean foldsLists;
    private final StringBuilder out;

    private int position;
    private int depth;
    private boolean spaceDue;

    /** Whether the last token was a value, after which a minus sign subtracts. */
    private boolean afterValue;

    /** In ORDER BY and GROUP BY, a lone number is a column and no value. */
    private int byListDepth = -1;

    private boolean afterBy;
    private boolean afterIn;
    private boolean inVersionComment;

    /** Where the content of the latest IN list starts. */
    private int inListStart = -1;

    /** Where the first row of VALUES starts, while its rows are being read. */
    private int firstRowStart = -1;

    private int firstRowEnd = -1;
    private int rows;

    private Fingerprint(String sql, Dialect dialect, boolean foldsLists) {
        this.sql = sql;
        this.dialect = dialect;
        this.foldsLists = foldsLists;
        out = new StringBuilder(Math.min(sql.length(), 1024));
    }

    /** The same for statements that differ only in values. Longer IN lists and VALUES are cut to two entries. */
    public static String of(String sql, Dialect dialect) {
        return new Fingerprint(sql, dialect, true).scan();
    }

    /** The text with its values hidden, and its lists as long as they are. */
    public static String mask(String sql, Dialect dialect) {
        return new Fingerprint(sql, dialect, false).scan();
    }

    /** Writes a fingerprint's marks as vtgate does: {@code :vtg1}, {@code :vtg2}. */
    public static String numbered(String fingerprint) {
        StringBuilder text = new StringBuilder();
        int marks = 0;
        for (int i = 0; i < fingerprint.length(); i++) {
            char c = fingerprint.charAt(i);
            int nameEnd = c == '`' || c == '"' ? Characters.quoteEnd(fingerprint, i, false) : -1;
            if (nameEnd > 0) {
                text.append(fingerprint, i, nameEnd);
                i = nameEnd - 1;
            } else if (c == '?') {
                text.append(":vtg").append(++marks);
            } else {
                text.append(c);
            }
        }
        return text.toString();
    }

    private String scan() {
        while (position < sql.length()) {
            char c = sql.charAt(position);
            if (Characters.isSpace(c)) {
                skipTo(position + 1);
            } else if (Characters.startsLineComment(sql, position)) {
                skipTo(Characters.lineEnd(sql, position));
            } else if (c == '/' && at(position + 1) == '*') {
                comment();
            } else if (inVersionComment && c == '*' && at(position + 1) == '/') {
                inVersionComment = false;
                copyTo(position + 2, afterValue);
            } else {
                token(c);
            }
        }
        return out.toString();
    }

    private void token(char c) {
        if (rows > 0 && depth == 0 && c != ',' && c != '(') {
            firstRowStart = -1;
            rows = 0;
        }
        if (c == '\'' || c == '"' || c == '`') {
            quoted(position);
        } else if (startsNumber(position) || (c == '-' && !afterValue && startsNumber(position + 1))) {
            number(c == '-' ? position + 1 : position);
        } else if (Characters.isWordPart(c)) {
            word();
        } else {
            symbol(c);
        }
    }

    private void comment() {
        int mark = at(position + 2) == 'M' ? position + 3 : position + 2;
        if (at(mark) == '!') {
            inVersionComment = true;
            copyTo(digitsEnd(mark + 1), afterValue);
            return;
        }
        int close = sql.indexOf("*/", position + 2);
        int end = close < 0 ? sql.length() : close + 2;
        if (sql.startsWith(Directives.PREFIX, position)) {
            copyTo(end, afterValue);
        } else {
            skipTo(end);
        }
    }

    private void quoted(int open) {
        char quote = at(open);
        int end = Characters.quoteEnd(sql, open, Characters.hasEscapes(quote, dialect));
        if (end > 0 && Characters.quotesName(quote, dialect)) {
            copyTo(end, true);
        } else {
            value(end < 0 ? sql.length() : end);
        }
    }

    private boolean startsNumber(int index) {
        return Characters.isDigit(at(index)) || (at(index) == '.' && !afterValue && Characters.isDigit(at(index + 1)));
    }

    private void number(int start) {
        int integerEnd = digitsEnd(start);
        int end = at(integerEnd) == '.' ? digitsEnd(integerEnd + 1) : integerEnd;
        int exponent = at(end + 1) == '+' || at(end + 1) == '-' ? end + 2 : end + 1;
        if ((at(end) == 'e' || at(end) == 'E') && Characters.isDigit(at(exponent))) {
            end = digitsEnd(exponent);
        }
        if (sql.startsWith("0x", start) || sql.startsWith("0b", start)) {
            value(Characters.wordEnd(sql, start));
        } else if (end == integerEnd && Characters.isWordPart(at(end))) {
            copyTo(Characters.wordEnd(sql, start), true);
        } else if (end == integerEnd && end - position <= 2 && depth == byListDepth && (afterBy || lastIs(','))) {
            copyTo(end, true);
        } else {
            value(end);
        }
    }

    private void word() {
        int start = position;
        int end = Characters.wordEnd(sql, start);
        if (at(end) == '\'' && (at(start) == '_' || (end == start + 1 && "xXbBnN".indexOf(at(start)) >= 0))) {
            quoted(end);
            return;
        }
        copyTo(end, true);
        afterIn = is("in", start);
        afterBy = is("by", start);
        if (afterBy) {
            byListDepth = depth;
        } else if (is("limit", start) || is("having", start) || is("select", start)) {
            byListDepth = -1;
        } else if (foldsLists && depth == 0 && (is("values", start) || is("value", start)) && startsRows(start)) {
            firstRowStart = out.length();
        }
    }

    /** Tells the keyword from a column named value, and from the function in ON DUPLICATE KEY UPDATE. */
    private boolean startsRows(int wordStart) {
        int next = position;
        while (Characters.isSpace(at(next))) {
            next++;
        }
        int previous = wordStart - 1;
        while (previous > 0 && Characters.isSpace(at(previous))) {
            previous--;
        }
        return at(next) == '('
                && previous > 0
                && (Characters.isWordPart(at(previous)) || ")`\"".indexOf(at(previous)) >= 0);
    }

    private void symbol(char c) {
        boolean opensInList = afterIn && c == '(';
        copyTo(position + 1, c == ')' || c == '?');
        if (c == '(') {
            depth++;
            inListStart = opensInList ? out.length() : -1;
        } else if (c == ')') {
            depth--;
            byListDepth = byListDepth > depth ? -1 : byListDepth;
            if (foldsLists && inListStart >= 0) {
                foldInList();
            }
            if (depth == 0 && firstRowStart >= 0) {
                foldRow();
            }
        }
    }

    private void foldInList() {
        int start = inListStart;
        inListStart = -1;
        int values = 0;
        for (int i = start; i < out.length() - 1; i++) {
            char c = out.charAt(i);
            if (c == '?') {
                values++;
            } else if (c != ',' && c != ' ') {
                return;
            }
        }
        if (values > 1) {
            out.setLength(start);
            out.append("?, ?)");
        }
    }

    private void foldRow() {
        if (++rows == 1) {
            firstRowEnd = out.length();
        } else {
            out.setLength(firstRowEnd);
            out.append(", ").append(out.substring(firstRowStart, firstRowEnd).strip());
        }
    }

    private boolean is(String keyword, int start) {
        return position - start == keyword.length() && sql.regionMatches(true, start, keyword, 0, keyword.length());
    }

    private boolean lastIs(char c) {
        return !out.isEmpty() && out.charAt(out.length() - 1) == c;
    }

    private void value(int end) {
        begin(true);
        out.append('?');
        position = end;
    }

    private void copyTo(int end, boolean isValue) {
        begin(isValue);
        out.append(sql, position, end);
        position = end;
    }

    private void begin(boolean isValue) {
        if (spaceDue && !out.isEmpty()) {
            out.append(' ');
        }
        spaceDue = false;
        afterIn = false;
        afterBy = false;
        afterValue = isValue;
    }

    private void skipTo(int end) {
        spaceDue = true;
        position = end;
    }

    private int digitsEnd(int from) {
        int end = from;
        while (Characters.isDigit(at(end))) {
            end++;
        }
        return end;
    }

    private char at(int index) {
        return Characters.at(sql, index);
    }
}
