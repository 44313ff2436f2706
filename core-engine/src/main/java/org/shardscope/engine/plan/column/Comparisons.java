package org.shardscope.engine.plan.column;

import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.shardscope.collations.Collation;
import org.shardscope.engine.plan.column.Term.Day;
import org.shardscope.engine.plan.column.Term.Moment;
import org.shardscope.engine.plan.column.Term.Num;
import org.shardscope.engine.plan.column.Term.Quoted;
import org.shardscope.engine.plan.column.Term.Text;
import org.shardscope.engine.plan.column.Term.Trait;
import org.shardscope.engine.plan.context.PackedTimes;
import org.shardscope.engine.plan.context.StoredColumn;
import org.shardscope.engine.sql.Expression.Literal;

/** Brings terms to one type, where that takes no conversion with rules of the server's own. */
final class Comparisons {
    private static final Pattern DATE = Pattern.compile("[1-9]\\d{3}-\\d\\d-\\d\\d");
    private static final Pattern DATETIME = Pattern.compile(DATE + " ([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d");

    private Comparisons() {}

    /** SQL for each term that is equal, and if {@code ordered} also less or greater, just when the server's values are. */
    static List<String> comparable(List<Term> terms, boolean ordered) {
        Term model = terms.stream()
                .filter(term -> !(term instanceof Term.Null || term instanceof Quoted))
                .findFirst()
                .orElse(new Term.Null());
        boolean withClock = terms.stream().anyMatch(Moment.class::isInstance);
        int scale = scaleOf(terms);
        return terms.stream()
                .map(term -> switch (term) {
                    case Term.Null _ -> "NULL";
                    case Num number when model instanceof Num -> Arithmetic.scaled(number, scale);
                    case Text text
                    when model instanceof Text other
                            && !ordered
                            && text.collation().equals(other.collation()) -> key(text);
                    case Quoted quoted
                    when model instanceof Text other && !ordered -> key(text(quoted, other.collation()));
                    case Day _, Moment _, Quoted _
                    when model instanceof Day || model instanceof Moment -> time(term, withClock);
                    default ->
                        throw new NotExact(
                                model instanceof Text && ordered
                                        ? "ordering text"
                                        : "comparing values of different types");
                })
                .toList();
    }

    /** The terms as the branches of a CASE or a UNION, which all have the type of the first that is not NULL. */
    static List<Term> unify(List<Term> terms) {
        List<Term> typed =
                terms.stream().filter(term -> !(term instanceof Term.Null)).toList();
        if (typed.isEmpty()) {
            return terms;
        }
        Term first = typed.getFirst();
        if (typed.stream().allMatch(Num.class::isInstance)) {
            List<Num> numbers = typed.stream().map(Num.class::cast).toList();
            int scale = scaleOf(terms);
            boolean even = numbers.stream()
                    .allMatch(number -> number.scale() == scale || number.sql().equals("0"));
            Set<Trait> traits =
                    even ? Arithmetic.traits(numbers) : Arithmetic.with(Arithmetic.traits(numbers), Trait.UNEVEN);
            return terms.stream()
                    .<Term>map(term -> new Num(
                            term instanceof Num number ? Arithmetic.scaled(number, scale) : "CAST(NULL AS BIGINT)",
                            scale,
                            traits))
                    .toList();
        }
        if (!typed.stream().allMatch(term -> switch (term) {
            case Day _ -> first instanceof Day;
            case Moment moment -> first instanceof Moment other && other.fractionDigits() == moment.fractionDigits();
            case Text text ->
                first instanceof Text other && other.collation().equals(text.collation()) && text.key() != null;
            default -> false;
        })) {
            throw new NotExact("branches of different types");
        }
        Term model = first instanceof Text text ? new Text("", "", text.collation(), false) : first;
        return terms.stream()
                .map(term -> model.rename(term.sql(), term instanceof Text text ? text.key() : "NULL"))
                .toList();
    }

    static String key(Text text) {
        if (text.key() == null) {
            throw new NotExact("comparing long text");
        }
        return text.key();
    }

    static Text text(Quoted quoted, Collation collation) {
        String value = quoted.literal().value();
        if (!StoredColumn.holdsText(collation) || !value.codePoints().allMatch(collation.characterSet()::canEncode)) {
            throw new NotExact(quoted.literal());
        }
        return new Text(
                quoted.sql(),
                "unhex('" + HexFormat.of().formatHex(collation.equalityKey(value)) + "')",
                collation,
                false);
    }

    /** Only a whole, valid date: servers differ on any other text. */
    static LocalDate day(String text) {
        try {
            if (DATE.matcher(text).matches()) {
                return LocalDate.parse(text);
            }
        } catch (DateTimeParseException _) {
            // Refused below.
        }
        throw new NotExact("the date '" + text + "'");
    }

    static Moment moment(String text) {
        if (!DATETIME.matcher(text).matches()) {
            throw new NotExact("the time '" + text + "'");
        }
        return new Moment(Long.toString(PackedTimes.dateTime(day(text.substring(0, 10)) + text.substring(10))), 0);
    }

    private static String time(Term term, boolean withClock) {
        return switch (term) {
            case Quoted(Literal literal) ->
                time(
                        withClock && literal.value().contains(" ")
                                ? moment(literal.value())
                                : Day.of(day(literal.value())),
                        withClock);
            case Day day when withClock -> "(CAST(" + day.sql() + " AS BIGINT) << " + PackedTimes.CLOCK_BITS + ")";
            default -> term.sql();
        };
    }

    private static int scaleOf(List<Term> terms) {
        return terms.stream()
                .mapToInt(term -> term instanceof Num number ? number.scale() : 0)
                .max()
                .orElse(0);
    }
}
