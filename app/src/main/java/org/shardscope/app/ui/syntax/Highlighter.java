package org.shardscope.app.ui.syntax;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import javafx.scene.control.IndexRange;
import org.fxmisc.richtext.model.StyleSpans;
import org.fxmisc.richtext.model.StyleSpansBuilder;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Lexeme;
import org.shardscope.engine.sql.Script;

/** Gives each character of SQL text its style class. */
public final class Highlighter {
    /** Not reserved, and seldom names. */
    private static final Set<String> KEYWORDS = Set.of(
            "begin",
            "commit",
            "rollback",
            "start",
            "transaction",
            "savepoint",
            "end",
            "truncate",
            "vexplain",
            "vschema",
            "view",
            "tables",
            "columns",
            "offset",
            "duplicate",
            "rollup",
            "datetime",
            "auto_increment",
            "engine",
            "returns");

    private final String text;
    private final int from;
    private final String[] styles;

    private Highlighter(String text, int from, int to) {
        this.text = text;
        this.from = from;
        styles = new String[to - from];
        Arrays.fill(styles, "sql-comment");
    }

    /** The styles of {@code text} between two offsets. What is in no token is a comment, or cannot be seen. */
    public static StyleSpans<Collection<String>> spans(
            String text, List<Script.Span> statements, Dialect dialect, IndexRange range) {
        Highlighter highlighter = new Highlighter(text, range.getStart(), range.getEnd());
        int previous = 0;
        for (Script.Span statement : statements) {
            highlighter.between(previous, statement.start(), dialect);
            previous = statement.next();
            if (statement.next() > range.getStart() && statement.start() < range.getEnd()) {
                highlighter.statement(statement, dialect);
            }
        }
        highlighter.between(previous, text.length(), dialect);
        return highlighter.collect();
    }

    /** Between statements there are only comments and DELIMITER lines. */
    private void between(int start, int end, Dialect dialect) {
        if (end <= Math.max(start, from) || start >= from + styles.length) {
            return;
        }
        for (Lexeme word : Lexeme.scan(text.substring(start, end), dialect)) {
            if (word.key().equals("delimiter")) {
                int lineEnd = text.indexOf('\n', start + word.end());
                paint(start + word.start(), lineEnd < 0 ? end : lineEnd, "sql-keyword");
            }
        }
    }

    private void statement(Script.Span statement, Dialect dialect) {
        paint(statement.start(), statement.end(), "sql-comment");
        int previous = statement.start();
        for (Lexeme lexeme : Lexeme.scan(text.substring(statement.start(), statement.end()), dialect)) {
            int start = statement.start() + lexeme.start();
            int end = statement.start() + lexeme.end();
            // A space takes its neighbour's style, which makes for fewer nodes.
            paint(start - previous == 1 ? previous : start, end, style(lexeme, text.startsWith("(", end)));
            previous = end;
        }
        paint(Math.max(statement.end(), statement.next() - statement.delimiter().length()), statement.next(), "");
    }

    private static String style(Lexeme lexeme, boolean called) {
        return switch (lexeme.kind()) {
            case RESERVED -> "sql-keyword";
            case WORD -> called ? "sql-function" : KEYWORDS.contains(lexeme.key()) ? "sql-keyword" : "";
            case NUMBER, VARIABLE -> "sql-number";
            case STRING, BROKEN -> "sql-string";
            case NAME, SYMBOL -> "";
        };
    }

    private void paint(int start, int end, String style) {
        Arrays.fill(
                styles, Math.clamp(start - from, 0, styles.length), Math.clamp(end - from, 0, styles.length), style);
    }

    private StyleSpans<Collection<String>> collect() {
        StyleSpansBuilder<Collection<String>> spans = new StyleSpansBuilder<Collection<String>>().add(List.of(), 0);
        for (int start = 0, end = 1; end <= styles.length; end++) {
            if (end == styles.length || !styles[end].equals(styles[start])) {
                spans.add(styles[start].isEmpty() ? List.of() : List.of(styles[start]), end - start);
                start = end;
            }
        }
        return spans.create();
    }
}
