package org.shardscope.app.sqltext;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.shardscope.client.sql.ServerIdentity;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Lexeme;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.value.SqlError;

/**
 * A statement as one dialect reads it.
 *
 * @param tree empty if the parser does not understand it
 */
public record ParsedSql(String sql, Dialect dialect, List<Lexeme> lexemes, Optional<Statement> tree) {
    private static final Set<String> PREVIOUS_STATEMENT_FACTS =
            Set.of("row_count", "found_rows", "warning_count", "error_count", "warnings", "errors");

    public static ParsedSql of(String sql, Dialect dialect) {
        List<Lexeme> lexemes = Lexeme.scan(sql, dialect);
        try {
            return new ParsedSql(sql, dialect, lexemes, Optional.of(Parser.parse(sql, dialect)));
        } catch (SqlError _) {
            return new ParsedSql(sql, dialect, lexemes, Optional.empty());
        }
    }

    public static Dialect dialectOf(ServerIdentity server) {
        try {
            return Dialect.ofVersion(server.version());
        } catch (IllegalArgumentException _) {
            return Dialect.DEFAULT; // vtgate reports any version that its operator likes.
        }
    }

    public boolean is(Class<? extends Statement> type) {
        return tree.filter(type::isInstance).isPresent();
    }

    /** The word or symbol at this index, in lower case; empty for anything else, and past the end. */
    public String key(int index) {
        return index >= 0 && index < lexemes.size() ? lexemes.get(index).key() : "";
    }

    public boolean isAny(List<Class<? extends Statement>> types) {
        return types.stream().anyMatch(this::is);
    }

    public boolean has(String key) {
        return lexemes.stream().anyMatch(lexeme -> lexeme.key().equals(key));
    }

    /** Whether anything sent just before it would change its answer. */
    public boolean asksAboutPreviousStatement() {
        return lexemes.stream().anyMatch(lexeme -> PREVIOUS_STATEMENT_FACTS.contains(lexeme.key()));
    }

    /** The statement that MariaDB's {@code ANALYZE ...} or {@code SET STATEMENT ... FOR} runs, where the parser leaves it unread. */
    public Optional<ParsedSql> wrapped() {
        int inner = lexemes.size();
        if (key(0).equals("analyze")
                && !Set.of("table", "tables", "local", "no_write_to_binlog", "analyze")
                        .contains(key(1))) {
            inner = key(1).equals("format") ? 4 : 1;
        } else if (key(0).equals("set") && key(1).equals("statement")) {
            inner = 1
                    + IntStream.range(0, inner)
                            .filter(i -> key(i).equals("for"))
                            .findFirst()
                            .orElse(inner);
        }
        return inner < lexemes.size()
                ? Optional.of(of(sql.substring(lexemes.get(inner).start()), dialect))
                : Optional.empty();
    }
}
