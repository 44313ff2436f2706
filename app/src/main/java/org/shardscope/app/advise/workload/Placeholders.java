package org.shardscope.app.advise.workload;

import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Lexeme;

/**
 * Puts made-up values in the places of {@code ?}, {@code :name} and {@code ::list}, so that a statement can be planned.
 * The values all differ, so no statement seems to stay on one shard because two of them happen to be equal.
 */
public final class Placeholders {
    private static final Pattern VARIABLE = Pattern.compile(":(:?)[A-Za-z_]\\w*(?: /\\* [A-Z][^*]*\\*/)?");
    private static final LocalDate FIRST_VALUE = LocalDate.of(2000, 1, 1);

    private final Map<String, String> named;
    private int made;

    private Placeholders(Map<String, String> known) {
        named = new HashMap<>(known);
    }

    /** A value that a column of numbers, of text or of dates can all equal. */
    public static String madeUp(int index) {
        return FIRST_VALUE.plusDays(index).format(DateTimeFormatter.BASIC_ISO_DATE);
    }

    /** vtgate's SQL with each variable as {@code ?}, so that it has the fingerprint of the statement that it stands for. */
    static String unnamed(String sql) {
        return VARIABLE.matcher(sql).replaceAll(variable -> variable.group(1).isEmpty() ? "?" : "(?, ?)");
    }

    /** {@code known} has the literals for some of the names. */
    public static String fill(String sql, Map<String, String> known) {
        return sql.indexOf('?') < 0 && sql.indexOf(':') < 0 ? sql : new Placeholders(known).filled(sql);
    }

    private String filled(String sql) {
        List<Lexeme> tokens = Lexeme.scan(sql, Dialect.DEFAULT);
        StringBuilder out = new StringBuilder();
        int copied = 0;
        boolean inLimit = false;
        for (int i = 0; i < tokens.size(); i++) {
            Lexeme token = tokens.get(i);
            boolean isNamed = token.kind() == Lexeme.Kind.VARIABLE && sql.charAt(token.start()) == ':';
            if (!isNamed && !token.key().equals("?")) {
                inLimit = token.key().equals("limit") || (inLimit && token.key().matches(",|offset|"));
                continue;
            }
            boolean isList = isNamed && i > 0 && tokens.get(i - 1).key().equals(":");
            out.append(sql, copied, tokens.get(isList ? i - 1 : i).start());
            copied = token.end();
            if (inLimit) {
                out.append(" 10");
            } else if (isList) {
                out.append('(').append(next()).append(", ").append(next()).append(')');
            } else {
                out.append(' ').append(isNamed ? named.computeIfAbsent(token.value(), _ -> next()) : next());
            }
        }
        return out.append(sql, copied, sql.length()).toString();
    }

    private String next() {
        return "'" + madeUp(made++) + "'";
    }
}
