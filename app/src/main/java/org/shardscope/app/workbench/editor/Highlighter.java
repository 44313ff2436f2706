package org.shardscope.app.workbench.editor;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.fxmisc.richtext.model.StyleSpans;
import org.fxmisc.richtext.model.StyleSpansBuilder;

/** Gives each token of SQL text its style class. */
final class Highlighter {
    private static final Set<String> KEYWORDS =
            Set.copyOf(Pattern.compile("\\s+").splitAsStream("""
            ADD ALL ALTER ANALYZE AND AS ASC BEGIN BETWEEN BIGINT BINARY BLOB BY CALL CASE CHAR CHARACTER CHECK COLLATE
            COLUMN COLUMNS COMMIT CONSTRAINT CREATE CROSS DATABASE DATABASES DATETIME DECIMAL DEFAULT DELETE DESC DESCRIBE
            DISTINCT DIV DOUBLE DROP DUPLICATE ELSE END EXCEPT EXISTS EXPLAIN FALSE FLOAT FOR FOREIGN FROM GROUP HAVING IF
            IGNORE IN INDEX INNER INSERT INT INTERSECT INTERVAL INTO IS JOIN KEY KILL LEFT LIKE LIMIT NATURAL NOT NULL
            OFFSET ON OR ORDER OUTER OVER PARTITION PLAN PRIMARY RECURSIVE REFERENCES REGEXP RENAME REPLACE RIGHT ROLLBACK
            ROLLUP SAVEPOINT SELECT SET SHOW START TABLE TABLES THEN TO TRANSACTION TRUE TRUNCATE UNION UNIQUE UNSIGNED
            UPDATE USE USING VALUES VARBINARY VARCHAR VEXPLAIN VIEW VSCHEMA WHEN WHERE WINDOW WITH XOR
            """).toList());

    private Highlighter() {}

    static StyleSpans<Collection<String>> spans(String sql) {
        StyleSpansBuilder<Collection<String>> spans = new StyleSpansBuilder<>();
        int at = 0;
        for (Token token : Token.scan(sql)) {
            spans.add(List.of(), token.start() - at);
            spans.add(style(token, sql), token.end() - token.start());
            at = token.end();
        }
        return spans.add(List.of(), sql.length() - at).create();
    }

    private static List<String> style(Token token, String sql) {
        return switch (token.kind()) {
            case WORD -> {
                if (KEYWORDS.contains(token.text(sql).toUpperCase(Locale.ROOT))) {
                    yield List.of("sql-keyword");
                }
                yield sql.startsWith("(", token.end()) ? List.of("sql-function") : List.of();
            }
            case NUMBER -> List.of("sql-number");
            case STRING -> List.of("sql-string");
            case COMMENT -> List.of("sql-comment");
            case EXECUTABLE_COMMENT, QUOTED_NAME, SEMICOLON, SYMBOL -> List.of();
        };
    }
}
