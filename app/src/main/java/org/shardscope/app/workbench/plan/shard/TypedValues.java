package org.shardscope.app.workbench.plan.shard;

import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Lexeme;

/**
 * Vitess plans with variables in place of a statement's literals. This puts the literals back into a route's SQL,
 * wherever the words around a variable leave no doubt which one it stands for.
 */
final class TypedValues {
    /** Each is compared with all others, and only an INSERT of many rows has more. */
    private static final int MOST_VARIABLES = 500;

    private static final Set<String> COMPARISONS = Set.of("=", "!=", "<", ">", "<=", ">=", "<=>");
    private static final Set<String> LITERAL_TYPES = Set.of("date", "time", "timestamp");

    /** A word with the table that qualifies it, or a value, whose key is "?". A variable has a name. */
    private record Word(String key, String table, String variable, int start, int end) {}

    /** A value, under the words that tell it from others. */
    private record Place(Word value, String words, String table) {
        boolean matches(Place other) {
            return words.equals(other.words) && (table.isEmpty() || other.table.isEmpty() || table.equals(other.table));
        }
    }

    private TypedValues() {}

    /** The variables of {@code runTime}, and those in doubt, are left. */
    static String fill(String route, String typed, Set<String> runTime) {
        List<Place> literals = places(typed);
        List<Place> variables = places(route).stream()
                .filter(place -> !place.value().variable().isEmpty()
                        && !runTime.contains(place.value().variable()))
                .toList();
        if (variables.size() > MOST_VARIABLES) {
            return route;
        }
        Map<String, List<Place>> literalsByWords = literals.stream().collect(groupingBy(Place::words));
        Map<String, List<Place>> variablesByWords = variables.stream().collect(groupingBy(Place::words));
        Map<String, String> values = new HashMap<>();
        for (Place variable : variables) {
            List<String> candidates = literalsByWords.getOrDefault(variable.words(), List.of()).stream()
                    .filter(variable::matches)
                    .map(place ->
                            typed.substring(place.value().start(), place.value().end()))
                    .toList();
            List<Place> alike = variablesByWords.getOrDefault(variable.words(), List.of()).stream()
                    .filter(variable::matches)
                    .toList();
            if (candidates.size() == alike.size()) {
                values.putIfAbsent(variable.value().variable(), candidates.get(alike.indexOf(variable)));
            } else if (candidates.size() > alike.size()
                    && Set.copyOf(candidates).size() == 1) {
                values.putIfAbsent(variable.value().variable(), candidates.getFirst());
            }
        }
        StringBuilder filled = new StringBuilder();
        int copied = 0;
        for (Place place : variables) {
            Word value = place.value();
            if (values.containsKey(value.variable())) {
                filled.append(route, copied, value.start()).append(values.get(value.variable()));
                copied = value.end();
            }
        }
        return filled.append(route, copied, route.length()).toString();
    }

    private static List<Place> places(String sql) {
        List<Word> words = words(sql);
        IntFunction<Word> at = i -> i >= 0 && i < words.size() ? words.get(i) : new Word("", "", "", 0, 0);
        List<Place> places = new ArrayList<>();
        for (int i = 0; i < words.size(); i++) {
            String before = at.apply(i - 1).key();
            String after = at.apply(i + 1).key();
            if (!words.get(i).key().equals("?")) {
                continue;
            }
            if (before.equals("limit")) {
                places.add(new Place(
                        words.get(i), after.equals(",") || after.equals("offset") ? "limit" + after : "limit", ""));
                continue;
            }
            boolean leads = COMPARISONS.contains(after) && !COMPARISONS.contains(before);
            boolean upperBound = before.equals("and") && at.apply(i - 3).key().equals("between");
            Word subject = at.apply(leads ? i + 2 : upperBound ? i - 4 : before.equals("-") ? i - 3 : i - 2);
            places.add(new Place(
                    words.get(i),
                    subject.key() + " "
                            + (leads
                                    ? "?" + after
                                    : before.equals("-") ? at.apply(i - 2).key() + before : before),
                    subject.table()));
        }
        return places;
    }

    private static List<Word> words(String sql) {
        List<Lexeme> tokens = Lexeme.scan(sql, Dialect.MYSQL);
        List<Word> words = new ArrayList<>();
        for (int i = 0; i < tokens.size(); i++) {
            Lexeme token = tokens.get(i);
            String last = words.isEmpty() ? "" : words.getLast().key();
            int listEnd = last.equals("in") && token.key().equals("(") ? endOfLiterals(tokens, i) : i;
            if (listEnd > i) {
                words.add(
                        new Word("?", "", "", token.start(), tokens.get(listEnd).end()));
                i = listEnd;
            } else if (token.kind() == Lexeme.Kind.VARIABLE && sql.charAt(token.start()) == ':') {
                int start = last.equals(":") ? words.removeLast().start() : token.start();
                dropCast(words);
                words.add(new Word("?", "", token.value(), start, token.end()));
            } else if (isLiteral(token)) {
                if (token.kind() == Lexeme.Kind.STRING && LITERAL_TYPES.contains(last)) {
                    words.removeLast();
                }
                dropCast(words);
                words.add(new Word("?", "", "", token.start(), token.end()));
            } else {
                String table = last.equals(".") && words.size() > 1 ? dropQualifier(words) : "";
                words.add(new Word(
                        token.key().equals("<>") ? "!=" : token.value().toLowerCase(Locale.ROOT),
                        table,
                        "",
                        token.start(),
                        token.end()));
            }
        }
        return words;
    }

    /** Vitess writes {@code DATE '2020-01-01'} as a CAST of a variable. */
    private static void dropCast(List<Word> words) {
        if (words.size() > 1
                && words.getLast().key().equals("(")
                && words.get(words.size() - 2).key().equals("cast")) {
            words.subList(words.size() - 2, words.size()).clear();
        }
    }

    private static String dropQualifier(List<Word> words) {
        words.removeLast();
        return words.removeLast().key();
    }

    private static boolean isLiteral(Lexeme token) {
        return token.kind() == Lexeme.Kind.STRING || token.kind() == Lexeme.Kind.NUMBER;
    }

    /** The closing bracket of a list of literals, or else the opening one. */
    private static int endOfLiterals(List<Lexeme> tokens, int open) {
        int at = open + 1;
        while (at < tokens.size()
                && (isLiteral(tokens.get(at)) || tokens.get(at).key().equals(","))) {
            at++;
        }
        return at < tokens.size() && tokens.get(at).key().equals(")") ? at : open;
    }
}
