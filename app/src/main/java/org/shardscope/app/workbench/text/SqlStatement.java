package org.shardscope.app.workbench.text;

import java.util.List;
import java.util.Optional;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Script;

/**
 * One statement of an editor's text, without its delimiter.
 *
 * @param start where it begins in that text
 * @param vertical whether it ends in {@code \G}, which asks for one row at a time
 * @param recorded what the history keeps of it
 */
public record SqlStatement(String sql, int start, boolean vertical, String recorded) {
    public SqlStatement(String sql, int start) {
        this(sql, start, false, sql);
    }

    public static List<SqlStatement> all(String text, Dialect dialect) {
        return between(text, 0, Script.locate(text, dialect, ";"));
    }

    /** The statements of a selection, or where that is empty the one at the caret. */
    public static List<SqlStatement> chosen(String text, Dialect dialect, int from, int to) {
        List<Script.Span> spans = Script.locate(text, dialect, ";");
        if (from == to) {
            return between(text, 0, at(text, spans, from).stream().toList());
        }
        String delimiter = spans.stream()
                .filter(span -> span.next() > from)
                .map(Script.Span::delimiter)
                .findFirst()
                .orElse(";");
        return between(text, from, Script.locate(text.substring(from, to), dialect, delimiter));
    }

    /** Between two statements, the caret belongs to the one above until a comment or the next statement's line begins. */
    public static Optional<Script.Span> at(String text, List<Script.Span> spans, int caret) {
        Script.Span above = null;
        for (Script.Span span : spans) {
            if (caret > span.next()) {
                above = span;
            } else if (caret >= span.start() || above == null) {
                return Optional.of(span);
            } else {
                int nextLine = text.indexOf('\n', above.next(), caret);
                int lineEnd = text.indexOf('\n', caret);
                boolean begun = nextLine >= 0
                        && !text.substring(nextLine, lineEnd < 0 ? text.length() : lineEnd)
                                .isBlank();
                return Optional.of(begun ? span : above);
            }
        }
        return Optional.ofNullable(above);
    }

    private static List<SqlStatement> between(String text, int offset, List<Script.Span> spans) {
        return spans.stream()
                .map(span -> {
                    String sql = text.substring(offset + span.start(), offset + span.end());
                    boolean vertical = span.next() > span.end() && text.startsWith("\\G", offset + span.next() - 2);
                    return new SqlStatement(sql, offset + span.start(), vertical, sql);
                })
                .toList();
    }

    /** The start of any SQL on one line, for lists and questions. */
    public static String summary(String sql, int length) {
        String line = sql.substring(0, Math.min(sql.length(), length * 4))
                .replaceAll("\\s+", " ")
                .strip();
        return line.length() > length || sql.length() > length * 4
                ? line.substring(0, Math.min(length, line.length())) + "…"
                : line;
    }
}
