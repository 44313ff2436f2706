package org.shardscope.app.workbench.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Lexeme;

/** The stretch of text that an error message of MySQL, MariaDB, Vitess or the local gateway points at. */
public record ErrorPlace(int start, int end) {
    private static final Pattern NEAR = Pattern.compile("(?s)near '(.*?)(?:\\.\\.\\.)?' at line (\\d{1,9})");
    private static final Pattern POSITION = Pattern.compile("at position (\\d{1,9})");
    private static final Pattern COLUMN = Pattern.compile("(?i)(?:column|field) ['`]+([^'`]+)['`]");
    private static final Pattern OBJECT = Pattern.compile(
            "(?i)(?:table|database|keyspace|variable|collation) '([^']+)'|(?:table|function|procedure) (\\S+) (?:not found|does not exist)");

    /** The whole statement, if the message names no part of it. Offsets are in the editor's text. */
    public static ErrorPlace of(SqlStatement statement, String message, Dialect dialect) {
        String sql = statement.sql();
        List<Lexeme> lexemes = Lexeme.scan(sql, dialect);
        ErrorPlace place = near(sql, lexemes, message)
                .or(() -> position(sql, lexemes, message))
                .or(() -> named(COLUMN, lexemes, message))
                .or(() -> named(OBJECT, lexemes, message))
                .orElse(new ErrorPlace(0, sql.length()));
        return new ErrorPlace(statement.start() + place.start, statement.start() + place.end);
    }

    /** MySQL quotes the rest of the statement, or its first 80 characters. */
    private static Optional<ErrorPlace> near(String sql, List<Lexeme> lexemes, String message) {
        Matcher near = NEAR.matcher(message);
        if (!near.find() || lexemes.isEmpty()) {
            return Optional.empty();
        }
        String rest = near.group(1);
        if (rest.isEmpty()) {
            return Optional.of(token(sql, lexemes.getLast()));
        }
        int lineStart = 0;
        for (int line = Integer.parseInt(near.group(2)); line > 1 && sql.indexOf('\n', lineStart) >= 0; line--) {
            lineStart = sql.indexOf('\n', lineStart) + 1;
        }
        int from = sql.endsWith(rest) ? sql.length() - rest.length() : lineStart;
        return lexemes.stream()
                .map(lexeme -> token(sql, lexeme))
                .filter(place -> place.start >= from && sql.startsWith(rest, place.start))
                .findFirst();
    }

    /** Vitess counts the bytes up to the end of the token, and one more. */
    private static Optional<ErrorPlace> position(String sql, List<Lexeme> lexemes, String message) {
        Matcher position = POSITION.matcher(message);
        if (!message.contains("syntax error") || !position.find()) {
            return Optional.empty();
        }
        byte[] bytes = sql.getBytes(UTF_8);
        int end = new String(bytes, 0, Math.clamp(Integer.parseInt(position.group(1)) - 1, 0, bytes.length), UTF_8)
                .length();
        return lexemes.reversed().stream()
                .filter(lexeme -> lexeme.start() < end)
                .findFirst()
                .map(lexeme -> token(sql, lexeme));
    }

    /** A message may qualify a name that the statement does not, so the best match comes first. */
    private static Optional<ErrorPlace> named(Pattern pattern, List<Lexeme> lexemes, String message) {
        Matcher matcher = pattern.matcher(message);
        if (!matcher.find()) {
            return Optional.empty();
        }
        List<String> parts = List.of((matcher.group(1) != null ? matcher.group(1) : matcher.group(2)).split("\\.", -1));
        String qualifier = parts.size() > 1 ? parts.get(parts.size() - 2) : "";
        Optional<ErrorPlace> loose = Optional.empty();
        for (int i = 0; i < lexemes.size(); i++) {
            Lexeme name = lexemes.get(i);
            if (name.isName() && name.value().equalsIgnoreCase(parts.getLast())) {
                Lexeme first = i > 1 && lexemes.get(i - 1).key().equals(".") ? lexemes.get(i - 2) : name;
                ErrorPlace place = new ErrorPlace(first.start(), name.end());
                if (qualifier.equalsIgnoreCase(first.equals(name) ? "" : first.value())) {
                    return Optional.of(place);
                }
                loose = loose.or(() -> Optional.of(place));
            }
        }
        return loose;
    }

    private static ErrorPlace token(String sql, Lexeme lexeme) {
        int start = lexeme.start();
        while (start < lexeme.end() - 1 && Character.isWhitespace(sql.charAt(start))) {
            start++;
        }
        return new ErrorPlace(start, lexeme.end());
    }
}
