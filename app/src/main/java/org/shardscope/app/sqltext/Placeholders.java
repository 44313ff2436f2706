package org.shardscope.app.sqltext;

import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Lexeme;

/** The {@code ?}, {@code :name} and {@code ::list} that stand for values in logged SQL and in the SQL of a plan. */
public final class Placeholders {
    private static final LocalDate FIRST_VALUE = LocalDate.of(2000, 1, 1);

    /**
     * One of them.
     *
     * @param name empty for {@code ?}
     * @param end after the comment in which Vitess notes its type, if there is one
     */
    public record Place(String name, boolean list, boolean inLimit, int start, int end) {}

    private Placeholders() {}

    /** A value that a column of numbers, of text or of dates can all equal. */
    public static String madeUp(int index) {
        return FIRST_VALUE.plusDays(index).format(DateTimeFormatter.BASIC_ISO_DATE);
    }

    public static List<String> names(String sql) {
        return places(sql).stream()
                .map(Place::name)
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
    }

    /** Without the comments in which Vitess notes each variable's type. */
    public static String withoutTypes(String sql) {
        return replace(sql, place -> place.name().isEmpty() ? "?" : (place.list() ? "::" : ":") + place.name());
    }

    /** vtgate's SQL with each variable as {@code ?}, so that it has the fingerprint of the statement that it stands for. */
    public static String unnamed(String sql) {
        return replace(sql, place -> place.list() ? "(?, ?)" : "?");
    }

    /**
     * With made-up values: fit to plan, never to run. They all differ, so no statement seems to stay on one shard because
     * two of them happen to be equal. {@code known} has the literals for some of the names.
     */
    public static String fill(String sql, Map<String, String> known) {
        Map<String, String> named = new HashMap<>(known);
        AtomicInteger made = new AtomicInteger();
        Supplier<String> next = () -> "'" + madeUp(made.getAndIncrement()) + "'";
        return replace(sql, place -> {
            if (place.inLimit()) {
                return " 10";
            }
            if (place.list()) {
                return "(" + next.get() + ", " + next.get() + ")";
            }
            return " " + (place.name().isEmpty() ? next.get() : named.computeIfAbsent(place.name(), _ -> next.get()));
        });
    }

    /** Whether {@code sent} is the template with values in the places of its variables. */
    public static boolean isInstance(String sent, String template) {
        List<Lexeme> given = Lexeme.scan(sent, Dialect.DEFAULT);
        List<Lexeme> wanted = Lexeme.scan(replace(template, _ -> "?"), Dialect.DEFAULT);
        int at = 0;
        for (int i = 0; i < wanted.size(); i++) {
            if (at >= given.size()) {
                return false;
            }
            if (key(wanted, i).equals("?")) {
                at = afterValue(given, at);
                while (key(wanted, i - 2).equals("in") && key(given, at).equals(",")) {
                    at = afterValue(given, at + 1);
                }
            } else if (!given.get(at++).value().equalsIgnoreCase(wanted.get(i).value())) {
                return false;
            }
        }
        return at == given.size();
    }

    /** A value is a number, a string, a list or a cast, perhaps with a character set and a collation. */
    private static int afterValue(List<Lexeme> tokens, int start) {
        int at = key(tokens, start).equals("-") ? start + 1 : start;
        if (key(tokens, at).startsWith("_")
                || (!key(tokens, at).equals("(") && key(tokens, at + 1).equals("("))) {
            at++;
        }
        int depth = 0;
        do {
            depth += key(tokens, at).equals("(") ? 1 : key(tokens, at).equals(")") ? -1 : 0;
            at++;
        } while (depth > 0 && at < tokens.size());
        return key(tokens, at).equals("collate") ? at + 2 : at;
    }

    private static String key(List<Lexeme> tokens, int index) {
        return index >= 0 && index < tokens.size() ? tokens.get(index).key() : "";
    }

    private static List<Place> places(String sql) {
        return places(sql, Dialect.DEFAULT);
    }

    public static List<Place> places(String sql, Dialect dialect) {
        List<Lexeme> tokens = sql.indexOf('?') < 0 && sql.indexOf(':') < 0 ? List.of() : Lexeme.scan(sql, dialect);
        List<Place> places = new ArrayList<>();
        boolean inLimit = false;
        for (int i = 0; i < tokens.size(); i++) {
            Lexeme token = tokens.get(i);
            if (token.kind() == Lexeme.Kind.VARIABLE && sql.charAt(token.start()) == ':') {
                boolean list = key(tokens, i - 1).equals(":");
                places.add(new Place(
                        token.value(),
                        list,
                        inLimit,
                        tokens.get(list ? i - 1 : i).start(),
                        afterType(sql, token.end())));
            } else if (token.key().equals("?")) {
                places.add(new Place("", false, inLimit, token.start(), token.end()));
            } else {
                inLimit = token.key().equals("limit")
                        || (inLimit && List.of(",", "offset", "").contains(token.key()));
            }
        }
        return places;
    }

    private static int afterType(String sql, int end) {
        int close = sql.startsWith(" /* ", end) ? sql.indexOf(" */", end + 4) : -1;
        return close >= 0 && Character.isUpperCase(sql.charAt(end + 4)) ? close + 3 : end;
    }

    private static String replace(String sql, Function<Place, String> replacement) {
        StringBuilder out = new StringBuilder();
        int copied = 0;
        for (Place place : places(sql)) {
            out.append(sql, copied, place.start()).append(replacement.apply(place));
            copied = place.end();
        }
        return out.append(sql, copied, sql.length()).toString();
    }
}
