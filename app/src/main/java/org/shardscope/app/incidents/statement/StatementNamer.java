package org.shardscope.app.incidents.statement;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.shardscope.app.sqltext.Secrets;
import org.shardscope.client.sql.WatchQuery;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.DigestText;
import org.shardscope.engine.sql.Fingerprint;
import org.shardscope.engine.sql.Lexeme;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.value.SqlError;

/** Names statements from a server's texts, and drops their values. */
public final class StatementNamer {
    private static final int LONGEST_TEXT = 2048;
    private static final Dialect NO_ESCAPES = Dialect.DEFAULT.withSqlMode("NO_BACKSLASH_ESCAPES");
    /** What a tablet adds by default, to notice a result that is too long. */
    private static final String TABLETS_LIMIT = " limit 10001";

    /**
     * A statement, and whether it counts.
     *
     * @param housekeeping whether it is to be left out of every figure
     */
    public record Named(WatchedStatement statement, boolean housekeeping) {}

    private StatementNamer() {}

    /** Either text may be empty, or cut short. The digest decides, since the server's totals go by it. */
    public static Named name(String database, String text, String serversDigest, boolean onTablet) {
        String digest = serversDigest.replace("(unknown)", "?"); // MariaDB's mark for a hex string.
        String sql = partWithCertainQuotes(text);
        List<Lexeme> lexemes = Lexeme.scan(sql, Dialect.DEFAULT);
        StatementKey ofText = StatementKey.of(lexemes);
        StatementKey key = digest.isEmpty() ? ofText : StatementKey.of(Lexeme.scan(digest, Dialect.DEFAULT));
        if (key.tokens().isEmpty()) {
            return new Named(
                    WatchedStatement.UNKNOWN, false); // There is no text, or a comment fills all that the server shows.
        }
        boolean asWritten = !sql.isEmpty() && key.equals(ofText);
        String shown =
                asWritten ? withoutValues(onTablet ? withoutTabletsLimit(sql, lexemes) : sql) : fromDigest(digest);
        return new Named(
                new WatchedStatement(key.hash(database), database, shown, asWritten, AppTag.of(sql, lexemes)),
                key.isHousekeeping(onTablet) || ofText.tokens().contains(WatchQuery.MARK));
    }

    /** The session's sql_mode is not known, and after a quote that is misread, values would pass for SQL. */
    private static String partWithCertainQuotes(String sql) {
        List<Lexeme> lexemes = Lexeme.scan(sql, Dialect.DEFAULT);
        List<Lexeme> unescaped = sql.indexOf('\\') < 0 ? lexemes : Lexeme.scan(sql, NO_ESCAPES);
        boolean mayBeUnescaped = true;
        for (int i = 0; i < lexemes.size(); i++) {
            Lexeme lexeme = lexemes.get(i);
            boolean doubtful = i + 1 < lexemes.size() && runsInto(lexeme, lexemes.get(i + 1));
            if (mayBeUnescaped && (i >= unescaped.size() || unescaped.get(i).end() != lexeme.end())) {
                doubtful |= !parses(sql, Dialect.DEFAULT) || parsesUnescaped(sql);
                mayBeUnescaped = false;
            }
            if (doubtful) {
                return sql.substring(0, lexeme.start()) + " ?";
            }
        }
        return sql;
    }

    /** As in {@code 'O'Brien'}, from a client that did not escape its value. */
    private static boolean runsInto(Lexeme string, Lexeme next) {
        return string.kind() == Lexeme.Kind.STRING && next.isName() && next.start() == string.end();
    }

    /** The server may have cut it short inside a string. */
    private static boolean parsesUnescaped(String sql) {
        return Stream.of("", "'", "\"").anyMatch(quote -> parses(sql + quote, NO_ESCAPES));
    }

    private static boolean parses(String sql, Dialect dialect) {
        try {
            var _ = Parser.parse(sql, dialect);
            return true;
        } catch (SqlError _) {
            return false;
        }
    }

    /** The fingerprint shortens lists, and keeps the directives that the redactor drops. */
    private static String withoutValues(String sql) {
        return Secrets.hideValues(Fingerprint.of(sql, Dialect.DEFAULT), Dialect.DEFAULT, LONGEST_TEXT);
    }

    private static String withoutTabletsLimit(String sql, List<Lexeme> lexemes) {
        for (Lexeme lexeme : lexemes.reversed()) {
            int start = lexeme.start() - 1;
            if (lexeme.key().equals("limit") && sql.startsWith(TABLETS_LIMIT, start)) {
                int end = start + TABLETS_LIMIT.length();
                return end < sql.length() && Character.isDigit(sql.charAt(end))
                        ? sql
                        : sql.substring(0, start) + sql.substring(end);
            }
        }
        return sql;
    }

    /** A digest has a space around every token, and every name in quotes. */
    private static String fromDigest(String digest) {
        String sql = DigestText.toSql(digest);
        StringBuilder text = new StringBuilder();
        String before = "(";
        int end = 0;
        for (Lexeme lexeme : Lexeme.scan(sql, Dialect.DEFAULT)) {
            String token = sql.substring(lexeme.start(), lexeme.end());
            boolean tight = lexeme.start() == end
                    || Set.of("(", ".", "@@").contains(before)
                    || Set.of(",", ")", ".").contains(token);
            text.append(tight ? "" : " ").append(spelling(lexeme, token));
            before = token;
            end = lexeme.end();
        }
        return text.toString();
    }

    /** MariaDB writes a name that is also a keyword in capitals, as few tables are spelled. */
    private static String spelling(Lexeme lexeme, String token) {
        return switch (lexeme.kind()) {
            case NAME -> needsNoQuotes(lexeme.value()) ? lexeme.value() : token;
            case WORD -> lexeme.start() == 0 ? token : token.toLowerCase(Locale.ROOT);
            default -> token;
        };
    }

    private static boolean needsNoQuotes(String name) {
        List<Lexeme> alone = Lexeme.scan(name, Dialect.DEFAULT);
        return alone.size() == 1
                && alone.getFirst().kind() == Lexeme.Kind.WORD
                && alone.getFirst().value().equals(name);
    }
}
