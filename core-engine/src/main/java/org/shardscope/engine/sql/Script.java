package org.shardscope.engine.sql;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.value.SqlError;

/** Cuts text into statements. It never fails: what cannot be cut stays in one piece for the parser to refuse. */
public final class Script {
    private static final String DELIMITER_COMMAND = "delimiter";
    private static final List<String> SOURCE_COMMANDS = List.of("source", "\\.");

    /** A statement without its delimiter, and the line where it starts, counted from 1. */
    public record Piece(String text, int line) {}

    /** Where a statement lies: its text is from {@code start} to {@code end}, and its delimiter ends at {@code next}. */
    public record Span(int start, int end, int next, String delimiter) {}

    private final String text;
    private final Dialect dialect;
    private final boolean isFile;
    private final List<Span> spans = new ArrayList<>();
    private String delimiter = ";";
    private CompoundBody body = new CompoundBody();
    private int start = -1;

    private Script(String text, Dialect dialect, boolean isFile) {
        this.text = text;
        this.dialect = dialect;
        this.isFile = isFile;
    }

    /** A multi-statement query, cut as a server cuts it. There is always at least one piece. */
    public static List<Piece> split(String sql, Dialect dialect) {
        List<Piece> pieces = sql.indexOf(';') < 0 ? List.of() : new Script(sql, dialect, false).read();
        return pieces.isEmpty() ? List.of(new Piece(sql, 1)) : pieces;
    }

    /** A file or an editor's text, cut as the command-line client cuts it, with DELIMITER. */
    public static List<Piece> splitFile(String contents, Dialect dialect) {
        String clean = (contents.startsWith("\uFEFF") ? contents.substring(1) : contents).replace("\r\n", "\n");
        // Where lines end in CR alone, a first comment would otherwise swallow the file.
        return new Script(clean.indexOf('\n') < 0 ? clean.replace('\r', '\n') : clean, dialect, true).read();
    }

    /** As {@link #splitFile}, for text whose lines end in LF, and from a point where {@code delimiter} is in force. */
    public static List<Span> locate(String text, Dialect dialect, String delimiter) {
        Script script = new Script(text, dialect, true);
        script.delimiter = delimiter;
        return script.scan();
    }

    /** A statement's first word in lower case, or empty. The rest is not read. */
    public static String firstWord(String sql, Dialect dialect) {
        try {
            return new Lexer(sql, dialect).next().key();
        } catch (SqlError unreadable) {
            return "";
        }
    }

    /** The file that the client's {@code source} command names, or null if the statement is another. */
    public static @Nullable String sourcedFile(String statement) {
        for (String command : SOURCE_COMMANDS) {
            if (atCommand(command, statement, 0)) {
                return CharMatcher.anyOf(" \t'\"").trimFrom(statement.substring(command.length()));
            }
        }
        return null;
    }

    private List<Piece> read() {
        List<Piece> pieces = new ArrayList<>();
        int line = 1;
        int counted = 0;
        for (Span span : scan()) {
            for (; counted < span.start(); counted++) {
                line += text.charAt(counted) == '\n' ? 1 : 0;
            }
            pieces.add(new Piece(text.substring(span.start(), span.end()), line));
        }
        return List.copyOf(pieces);
    }

    private List<Span> scan() {
        int position = text.startsWith("\uFEFF") && isFile ? 1 : 0;
        while (position < text.length()) {
            position = step(position);
        }
        finish(text.length(), text.length());
        return spans;
    }

    /** Passes over the token, comment or command at {@code position}. */
    private int step(int position) {
        char c = text.charAt(position);
        if (Characters.isSpace(c)) {
            return position + 1;
        }
        if (Characters.startsLineComment(text, position)) {
            return Characters.lineEnd(text, position);
        }
        if (text.startsWith(delimiter, position) && !(delimiter.equals(";") && body.isOpen())) {
            finish(position, position + delimiter.length());
            return position + delimiter.length();
        }
        if (isFile && (text.startsWith("\\G", position) || text.startsWith("\\g", position))) {
            finish(position, position + 2);
            return position + 2;
        }
        if (text.startsWith("/*", position)
                && !text.startsWith("/*!", position)
                && !text.startsWith("/*M!", position)) {
            int close = text.indexOf("*/", position + 2);
            if (close >= 0) {
                return close + 2;
            }
            start = start < 0 ? position : start;
            return text.length();
        }
        if (start < 0) {
            if (isFile && atCommand(DELIMITER_COMMAND, text, position)) {
                return delimiterCommand(position);
            }
            start = position;
            if (isFile && SOURCE_COMMANDS.stream().anyMatch(command -> atCommand(command, text, position))) {
                return sourceCommand(position);
            }
        }
        return token(position, c);
    }

    private int token(int position, char c) {
        if (c == '\'' || c == '"' || c == '`') {
            body.see("'");
            int end = Characters.quoteEnd(text, position, Characters.hasEscapes(c, dialect));
            return end < 0 ? text.length() : end;
        }
        int end = position + 1;
        if (!body.isPossible()) {
            // Most of a dump is its rows, in which only a quote, a comment or the delimiter matters.
            char ending = delimiter.charAt(0);
            while (end < text.length() && text.charAt(end) != ending && !mayStartSomething(text.charAt(end))) {
                end++;
            }
            return end;
        }
        while (Characters.isWordPart(c)
                && Characters.isWordPart(Characters.at(text, end))
                && !text.startsWith(delimiter, end)) {
            end++;
        }
        body.see(text.substring(position, end).toLowerCase(Locale.ROOT));
        return end;
    }

    private static boolean mayStartSomething(char c) {
        return c == '\'' || c == '"' || c == '`' || c == '#' || c == '-' || c == '/' || c == '\\';
    }

    private static boolean atCommand(String command, String text, int position) {
        int end = position + command.length();
        return text.regionMatches(true, position, command, 0, command.length())
                && Characters.isSpace(Characters.at(text, end))
                && !text.substring(end, Characters.lineEnd(text, end)).isBlank();
    }

    /** It ends with its line, if no delimiter comes first. */
    private int sourceCommand(int position) {
        int lineEnd = Characters.lineEnd(text, position);
        int end = text.indexOf(delimiter, position, lineEnd);
        int next = end < 0 ? Math.min(lineEnd + 1, text.length()) : end + delimiter.length();
        finish(end < 0 ? lineEnd : end, next);
        return next;
    }

    private int delimiterCommand(int position) {
        int end = Characters.lineEnd(text, position);
        String argument =
                text.substring(position + DELIMITER_COMMAND.length(), end).strip();
        char first = argument.charAt(0);
        int close = first == '\'' || first == '"' || first == '`' ? argument.indexOf(first, 1) : -1;
        delimiter = close > 1 ? argument.substring(1, close) : argument.split("\\s", 2)[0];
        return end;
    }

    private void finish(int end, int next) {
        if (start >= 0) {
            int last = end;
            while (last > start && Character.isWhitespace(text.charAt(last - 1))) {
                last--;
            }
            spans.add(new Span(start, last, next > end ? next : last, delimiter));
        }
        start = -1;
        body = new CompoundBody();
    }
}
