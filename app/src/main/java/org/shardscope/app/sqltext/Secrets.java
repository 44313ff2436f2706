package org.shardscope.app.sqltext;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Lexeme;
import org.shardscope.engine.sql.Script;

/** Takes passwords and other values out of SQL before it reaches a file. What stands in for one does not parse, so it cannot be run by mistake. */
public final class Secrets {
    public static final String HIDDEN = "<hidden>";

    private static final Dialect EVERY_COMMENT = new Dialect(Dialect.Server.MYSQL, 999_999, Set.of());
    private static final Set<String> ACCOUNT_VERBS =
            Set.of("create", "alter", "grant", "set", "change", "start", "clone");
    private static final Set<String> ACCOUNT_WORDS = Set.of("identified", "master_password", "source_password");
    private static final Set<String> BEFORE_PASSWORD = Set.of("by", "as", "using", "replace", "password", "=", "(");
    private static final Pattern SECRET_NAME = Pattern.compile("(?i)identified|passw|pwd|secret|crypt");
    private static final Pattern SUSPECT = Pattern.compile("(?i)identified|password|://");

    /** For what the lexer does not enter: comments, and SQL inside a string. */
    private static final Pattern QUOTED_PASSWORD = Pattern.compile("""
            (?ix) ( identified \\s+ (?: (?:with|via) \\s+ \\S+ \\s+ )? (?:by|as|using) \\s* (?: password \\s* )?
                  | password \\s* (?: for \\s+ \\S+ \\s* )? [=(] \\s* )
            (?: \\\\? '++ (?: [^'\\\\\\n]++ | \\\\. | '' )*+ '*+ | \\\\? "++ (?: [^"\\\\\\n]++ | \\\\. )*+ "*+ )""");

    private static final Pattern URL_PASSWORD = Pattern.compile("(://[^\\s:/@'\"]{1,100}:)[^\\s@'\"]{1,200}(?=@)");

    private Secrets() {}

    /** Hides only what SQL itself marks as a password, and keeps the rest of an editor's text. */
    public static String hidePasswords(String text) {
        if (!SUSPECT.matcher(text).find()) {
            return text;
        }
        List<Lexeme> secrets = new ArrayList<>();
        for (Script.Span statement : Script.locate(text, EVERY_COMMENT, ";")) {
            for (Lexeme secret : passwords(text.substring(statement.start(), statement.end()))) {
                secrets.add(new Lexeme(
                        secret.kind(), "", "", statement.start() + secret.start(), statement.start() + secret.end()));
            }
        }
        String rest = QUOTED_PASSWORD.matcher(hide(text, secrets)).replaceAll("$1" + HIDDEN);
        return URL_PASSWORD.matcher(rest).replaceAll("$1" + HIDDEN);
    }

    /** Also hides every string of a statement that names something like a password, such as a column or AES_ENCRYPT. */
    public static String hideAllThatMayBeSecret(String sql) {
        List<Lexeme> lexemes = Lexeme.scan(sql, EVERY_COMMENT);
        boolean suspect = lexemes.stream()
                .anyMatch(lexeme -> SECRET_NAME.matcher(lexeme.value()).find());
        List<Lexeme> secrets =
                lexemes.stream().filter(lexeme -> suspect && isText(lexeme)).toList();
        return hidePasswords(hide(sql, secrets));
    }

    /**
     * The statement on one line with {@code ?} for each value, and without its comments, which may hold anything. A
     * definition keeps its small numbers, such as lengths.
     */
    public static String hideValues(String sql, Dialect dialect, int maxLength) {
        List<Lexeme> lexemes = Lexeme.scan(sql, dialect);
        boolean defines = !lexemes.isEmpty()
                && Set.of("create", "alter").contains(lexemes.getFirst().key())
                && lexemes.stream()
                        .map(Lexeme::key)
                        .noneMatch(Set.of("select", "insert", "update", "delete", "identified")::contains);
        StringBuilder line = new StringBuilder();
        int end = 0;
        for (Lexeme lexeme : lexemes) {
            line.append(lexeme.start() > end && !line.isEmpty() ? " " : "");
            end = lexeme.end();
            boolean value =
                    isText(lexeme) || (lexeme.kind() == Lexeme.Kind.NUMBER && !(defines && end - lexeme.start() <= 5));
            line.append(value ? "?" : sql.substring(lexeme.start(), end));
            if (line.length() > maxLength) {
                return line.substring(0, maxLength) + "…";
            }
        }
        return line.toString();
    }

    private static List<Lexeme> passwords(String sql) {
        List<Lexeme> lexemes = Lexeme.scan(sql, EVERY_COMMENT);
        List<Lexeme> found = new ArrayList<>();
        if (lexemes.isEmpty() || !ACCOUNT_VERBS.contains(lexemes.getFirst().key())) {
            return found;
        }
        boolean credentials = false;
        for (int i = 1; i < lexemes.size(); i++) {
            Lexeme lexeme = lexemes.get(i);
            String before = lexemes.get(i - 1).key();
            if (credentials && isText(lexeme) && BEFORE_PASSWORD.contains(before)) {
                found.add(lexeme);
            }
            credentials |= ACCOUNT_WORDS.contains(lexeme.key())
                    || (lexeme.key().equals("password")
                            && (i == 1 || lexemes.get(1).key().equals("server")));
        }
        return found;
    }

    private static boolean isText(Lexeme lexeme) {
        return switch (lexeme.kind()) {
            case STRING, BROKEN -> true;
            // A hash in hex is longer than any number.
            case NUMBER -> lexeme.end() - lexeme.start() > 24;
            default -> false;
        };
    }

    private static String hide(String text, List<Lexeme> secrets) {
        StringBuilder kept = new StringBuilder();
        int at = 0;
        for (Lexeme secret : secrets) {
            kept.append(text, at, secret.start())
                    .append(secret.kind() == Lexeme.Kind.BROKEN ? " " : "")
                    .append(HIDDEN);
            at = secret.end();
        }
        return kept.append(text, at, text.length()).toString();
    }
}
