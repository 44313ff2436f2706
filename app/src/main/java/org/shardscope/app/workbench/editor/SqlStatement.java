package org.shardscope.app.workbench.editor;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One statement of a script, with the comments above it and without its semicolon.
 *
 * @param start where it begins in the script
 * @param end where it ends there, after its semicolon if it has one
 */
public record SqlStatement(String sql, int start, int end) {
    private static final Set<String> PLANNED = Set.of("SELECT", "WITH", "(", "INSERT", "REPLACE", "UPDATE", "DELETE");
    private static final Set<String> SCHEMA_CHANGES = Set.of("CREATE", "ALTER", "DROP", "RENAME");
    private static final Set<String> PREVIOUS_STATEMENT_FACTS =
            Set.of("ROW_COUNT", "FOUND_ROWS", "WARNING_COUNT", "ERROR_COUNT");

    public static List<SqlStatement> split(String script) {
        List<SqlStatement> statements = new ArrayList<>();
        int start = -1;
        int codeEnd = -1;
        for (Token token : Token.scan(script)) {
            if (token.kind() == Token.Kind.SEMICOLON) {
                if (codeEnd >= 0) {
                    statements.add(new SqlStatement(script.substring(start, codeEnd), start, token.end()));
                }
                start = -1;
                codeEnd = -1;
            } else if (token.kind() != Token.Kind.COMMENT) {
                start = start < 0 ? token.start() : start;
                codeEnd = token.end();
            } else if (start < 0
                    && (statements.isEmpty()
                            || !sameLine(script, statements.getLast().end(), token.start()))) {
                start = token.start();
            }
        }
        if (codeEnd >= 0) {
            statements.add(new SqlStatement(script.substring(start, codeEnd), start, codeEnd));
        }
        return statements;
    }

    /** The statement that the caret is in; between two, the one on its line, or else the one above. */
    static Optional<SqlStatement> at(String script, List<SqlStatement> statements, int caret) {
        SqlStatement above = null;
        for (SqlStatement statement : statements) {
            if (caret > statement.end()) {
                above = statement;
            } else if (caret >= statement.start() || above == null) {
                return Optional.of(statement);
            } else {
                boolean onItsLine = sameLine(script, caret, statement.start()) && !sameLine(script, above.end(), caret);
                return Optional.of(onItsLine ? statement : above);
            }
        }
        return Optional.ofNullable(above);
    }

    private static boolean sameLine(String script, int from, int to) {
        return script.indexOf('\n', from, to) < 0;
    }

    public boolean hasPlan() {
        return PLANNED.contains(verb());
    }

    public boolean changesSchema() {
        return SCHEMA_CHANGES.contains(verb());
    }

    /** Whether anything sent just before it would change its answer. */
    public boolean asksAboutPreviousStatement() {
        return code().anyMatch(word -> PREVIOUS_STATEMENT_FACTS.contains(word.toUpperCase(Locale.ROOT)));
    }

    /** The target that a USE statement selects. */
    public Optional<String> usedTarget() {
        if (!verb().equals("USE")) {
            return Optional.empty();
        }
        return Optional.of(code().skip(1)
                .map(part -> part.length() > 1 && part.startsWith("`")
                        ? part.substring(1, part.length() - 1).replace("``", "`")
                        : part)
                .collect(Collectors.joining()));
    }

    private String verb() {
        return code().findFirst().orElse("").toUpperCase(Locale.ROOT);
    }

    private Stream<String> code() {
        return Token.scan(sql).stream()
                .filter(token -> token.kind() != Token.Kind.COMMENT)
                .map(token -> token.text(sql));
    }
}
