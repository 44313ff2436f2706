package org.shardscope.app.workbench.parameters;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.shardscope.app.sqltext.ParsedSql;
import org.shardscope.app.sqltext.Placeholders;
import org.shardscope.app.ui.form.InvalidEntry;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.sql.CellForm;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Lexeme;

/**
 * One placeholder of a statement.
 *
 * @param column what it is compared with or assigned to, or empty
 * @param list whether it ends the values of an IN, and so may stand for several
 */
record Slot(Placeholders.Place place, String column, boolean list) {
    /** In other statements a colon ends a label or a keyspace. */
    private static final Set<String> VERBS = Set.of(
            "select",
            "with",
            "(",
            "table",
            "values",
            "insert",
            "replace",
            "update",
            "delete",
            "call",
            "do",
            "set",
            "show",
            "explain",
            "vexplain",
            "analyze",
            "describe",
            "desc");

    private static final Set<String> COMPARISONS =
            Set.of("=", "<", ">", "<=", ">=", "<>", "!=", "<=>", "like", "in", "between", "not");
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?");
    private static final Pattern BYTES = Pattern.compile("0x(\\p{XDigit}{2})+");
    private static final Pattern LIST_ITEM = Pattern.compile("\\G\\s*('(?:[^']|'')*+'|[^,]*?)\\s*(?:,|$)");

    static List<Slot> in(String sql, Dialect dialect) {
        List<Placeholders.Place> places = Placeholders.places(sql, dialect);
        List<Lexeme> words = places.isEmpty() ? List.of() : Lexeme.scan(sql, dialect);
        if (places.isEmpty() || !VERBS.contains(words.getFirst().key())) {
            return List.of();
        }
        ParsedSql parsed = new ParsedSql(sql, dialect, words, Optional.empty());
        List<Slot> slots = new ArrayList<>();
        int at = 0;
        for (Placeholders.Place place : places) {
            while (words.get(at).start() < place.start()) {
                at++;
            }
            if (place.name().isEmpty()
                    || !words.get(at - 1).isName()
                    || words.get(at - 1).end() < place.start()) {
                int open = at - 1;
                while (parsed.key(open).equals(",") && parsed.key(open - 1).equals("?")) {
                    open -= 2;
                }
                boolean listed = parsed.key(open - 1).equals("in")
                        && parsed.key(open).equals("(")
                        && parsed.key(at + 1).equals(")");
                slots.add(new Slot(place, column(parsed, at), place.list() || listed));
            }
        }
        return slots;
    }

    private static String column(ParsedSql parsed, int placeholder) {
        int at = placeholder - 1;
        while (at > 0
                && (Set.of("(", ",", "?").contains(parsed.key(at))
                        || Set.of(Lexeme.Kind.VARIABLE, Lexeme.Kind.STRING, Lexeme.Kind.NUMBER)
                                .contains(parsed.lexemes().get(at).kind())
                        || (parsed.key(at).equals("and") && parsed.key(at - 2).equals("between")))) {
            at--;
        }
        int operator = at;
        while (at > 0 && COMPARISONS.contains(parsed.key(at))) {
            at--;
        }
        if (at < operator && parsed.lexemes().get(at).isName()) {
            return parsed.lexemes().get(at).value();
        }
        int after = placeholder + 2;
        while (parsed.key(after + 1).equals(".")) {
            after += 2;
        }
        boolean follows = COMPARISONS.contains(parsed.key(placeholder + 1))
                && after < parsed.lexemes().size()
                && parsed.lexemes().get(after).isName();
        return follows ? parsed.lexemes().get(after).value() : "";
    }

    /** What was typed, as literals and nothing else. {@code known} is the column, if it was found. */
    String sql(String typed, Optional<TableStructure.Column> known) throws InvalidEntry {
        if (place.inLimit()) {
            InvalidEntry.unless(typed.strip().matches("\\d+"), "LIMIT takes a whole number.");
            return typed.strip();
        }
        if (!list) {
            return literal(typed, known);
        }
        String values = LIST_ITEM
                .matcher(typed)
                .results()
                .filter(item -> item.start() < typed.length())
                .map(item -> literal(item.group(1), known))
                .collect(joining(", "));
        return place.list() ? "(" + values + ")" : values;
    }

    private String literal(String typed, Optional<TableStructure.Column> known) {
        String bare = typed.strip();
        // A number would match '7x' and '07' as well as '7', so digits stay text unless the column is known to take
        // numbers.
        boolean numeric = column.isEmpty()
                || known.map(found -> CellForm.ofDataType(found.type()))
                        .filter(form -> form != CellForm.STRING && form != CellForm.TEMPORAL)
                        .isPresent();
        boolean bytes = BYTES.matcher(bare).matches()
                && known.filter(TableStructure.Column::isText).isEmpty();
        if (bare.equals("NULL") || bytes || (numeric && NUMBER.matcher(bare).matches())) {
            return bare;
        }
        boolean quoted = bare.length() > 1 && bare.startsWith("'") && bare.endsWith("'");
        return SqlSession.quoteText(
                quoted ? bare.substring(1, bare.length() - 1).replace("''", "'") : typed);
    }
}
