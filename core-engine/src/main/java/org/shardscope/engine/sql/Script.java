package org.shardscope.engine.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Cuts text into statements. It never fails: what cannot be cut stays in one piece for the parser to refuse. */
public final class Script {
    private static final String DELIMITER_COMMAND = "delimiter";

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
            if (isFile && atDelimiterCommand(position)) {
                return delimiterCommand(position);
            }
            start = position;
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
        while (Characters.isWordPart(c)
                && Characters.isWordPart(Characters.at(text, end))
                && !text.startsWith(delimiter, end)) {
            end++;
        }
        if (body.isPossible()) {
            body.see(text.substring(position, end).toLowerCase(Locale.ROOT));
        }
        return end;
    }

    private boolean atDelimiterCommand(int position) {
        int end = position + DELIMITER_COMMAND.length();
        return text.regionMatches(true, position, DELIMITER_COMMAND, 0, DELIMITER_COMMAND.length())
                && Characters.isSpace(Characters.at(text, end))
                && !text.substring(end, Characters.lineEnd(text, end)).isBlank();
    }

    private int delimiterCommand(int position) {
        int end = Characters.lineEnd(text, position);
        delimiter = text.substring(position + DELIMITER_COMMAND.length(), end)
                .strip()
                .split("\\s", 2)[0];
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
