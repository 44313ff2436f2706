package org.shardscope.client.plan;

import java.util.List;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The {@code :name} and {@code ::list} that stand for values in the SQL of a plan. */
public final class BindVariables {
    /** Quoted text and comments match too, so that a colon inside them is passed over. */
    private static final Pattern TOKEN = Pattern.compile(
            "'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|`[^`]*+`|/\\*.*?\\*/"
                    + "|(?<colons>::?)(?<name>[\\p{L}_][\\p{L}\\w]*+)(?: /\\* (?<type>[A-Z][A-Z0-9_]*)(?:\\([\\d,]*\\))? \\*/)?",
            Pattern.DOTALL);

    private static final Pattern TYPE_COMMENT = Pattern.compile(" /\\* [A-Z][A-Z0-9_]*(?:\\([\\d,]*\\))? \\*/");

    private static final String STRING = "'(?:[^'\\\\]++|\\\\.)*+'";
    private static final String BRACKETS = "\\((?:" + STRING + "|[^'()]++|\\([^()]*+\\))*+\\)";
    /** A number, a string, a list or a cast, perhaps with a character set and a collation. */
    private static final String VALUE = "(?:[\\w.+-]++|" + BRACKETS + "| ?" + STRING + ")++(?: collate \\w++)?";

    private BindVariables() {}

    public static List<String> names(String sql) {
        return variables(sql).map(variable -> variable.group("name")).distinct().toList();
    }

    /** The statement with a made-up value of the right type for each variable: fit to plan, never to run. */
    public static String withExamples(String sql) {
        return replace(sql, variable -> {
            if (variable.group("colons").length() == 2) {
                return "(1, 2)";
            }
            return switch (variable.group("type")) {
                case "VARCHAR", "CHAR", "TEXT", "VARBINARY", "BINARY", "BLOB" -> "'1'";
                case "DATE" -> "'2000-01-01'";
                case "DATETIME", "TIMESTAMP" -> "'2000-01-01 00:00:00'";
                case "TIME" -> "'00:00:00'";
                case null, default -> "1";
            };
        });
    }

    /** Without the comments in which Vitess notes each variable's type. */
    public static String withoutTypes(String sql) {
        return replace(sql, variable -> variable.group("colons") + variable.group("name"));
    }

    /** Whether {@code sent} is the template with values in the places of its variables. */
    public static boolean isInstance(String sent, String template) {
        StringBuilder pattern = new StringBuilder();
        int end = 0;
        for (MatchResult variable : variables(template).toList()) {
            String before = template.substring(end, variable.start());
            pattern.append(Pattern.quote(untyped(before))).append(VALUE);
            if (before.endsWith(" in (")) {
                pattern.append("(?:, ").append(VALUE).append(")*+");
            }
            end = variable.end();
        }
        pattern.append(Pattern.quote(untyped(template.substring(end))));
        return Pattern.compile(pattern.toString(), Pattern.DOTALL | Pattern.CASE_INSENSITIVE)
                .matcher(untyped(sent))
                .matches();
    }

    private static String untyped(String sql) {
        return TYPE_COMMENT.matcher(sql).replaceAll("");
    }

    private static Stream<MatchResult> variables(String sql) {
        return TOKEN.matcher(sql).results().filter(token -> token.group("name") != null);
    }

    private static String replace(String sql, Function<MatchResult, String> replacement) {
        return TOKEN.matcher(sql)
                .replaceAll(token -> Matcher.quoteReplacement(
                        token.group("name") == null ? token.group() : replacement.apply(token)));
    }
}
