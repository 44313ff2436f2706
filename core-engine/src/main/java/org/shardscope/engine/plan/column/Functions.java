package org.shardscope.engine.plan.column;

import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.shardscope.engine.plan.column.Term.Day;
import org.shardscope.engine.plan.column.Term.Moment;
import org.shardscope.engine.plan.column.Term.Num;
import org.shardscope.engine.plan.column.Term.Quoted;
import org.shardscope.engine.plan.column.Term.Quotient;
import org.shardscope.engine.plan.column.Term.Text;
import org.shardscope.engine.plan.context.PackedTimes;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Case;
import org.shardscope.engine.sql.Expression.Interval;
import org.shardscope.engine.sql.Expression.KeywordCall;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expressions;

/** The scalar functions that the column store computes. */
final class Functions {
    private static final Map<String, ChronoUnit> UNITS = Map.of(
            "day", ChronoUnit.DAYS, "week", ChronoUnit.WEEKS, "month", ChronoUnit.MONTHS, "year", ChronoUnit.YEARS);

    private final Scalars scalars;

    Functions(Scalars scalars) {
        this.scalars = scalars;
    }

    Term call(Expression call, String name, List<Expression> arguments) {
        int count = arguments.size();
        return switch (name) {
            case "coalesce", "ifnull" ->
                scalars.choose(call, arguments, branches -> "coalesce(" + String.join(", ", branches) + ")");
            case "if" ->
                scalars.value(new Case(
                        null, List.of(new Case.When(arguments.getFirst(), arguments.get(1))), arguments.get(2)));
            case "nullif" -> {
                String equal = scalars.condition(Expressions.equal(arguments.getFirst(), arguments.getLast()));
                yield scalars.typed(arguments.getFirst())
                        .map(sql -> "CASE WHEN " + equal + " THEN NULL ELSE " + sql + " END");
            }
            case "abs" -> scalars.number(arguments.getFirst()).map(sql -> "abs(" + sql + ")");
            case "round" ->
                round(call, scalars.value(arguments.getFirst()), count == 1 ? 0 : whole(arguments.getLast()));
            case "year", "quarter", "month", "day", "dayofmonth", "date", "hour", "minute" ->
                part(name, scalars.value(arguments.getFirst()));
            case "char_length", "character_length" ->
                Num.integer("length(" + text(arguments.getFirst()).sql() + ")");
            case "left" -> piece(arguments.getFirst(), "1, " + whole(arguments.getLast()));
            case "substring", "substr", "mid" -> {
                if (whole(arguments.get(1)) == 0) {
                    throw new NotExact(call);
                }
                yield piece(
                        arguments.getFirst(),
                        whole(arguments.get(1)) + (count == 3 ? ", " + whole(arguments.getLast()) : ""));
            }
            default -> throw new NotExact(name.toUpperCase(Locale.ROOT) + "()");
        };
    }

    Term keywordCall(KeywordCall call) {
        for (String unit : List.of("year", "quarter", "month", "day", "hour", "minute")) {
            if (call.pieces().getFirst().equals("extract(" + unit + " from ")) {
                return part(unit, scalars.value(call.arguments().getFirst()));
            }
        }
        if (call.name().startsWith("substr")) {
            return call(call, call.name(), call.arguments());
        }
        throw new NotExact(call);
    }

    /** Only of a constant date, which is worked out here. */
    static Term shift(Term date, Interval interval, boolean back) {
        LocalDate start = date instanceof Quoted quoted
                ? Comparisons.day(quoted.literal().value())
                : date instanceof Day day ? day.constant() : null;
        ChronoUnit unit = UNITS.get(interval.unit());
        if (start == null
                || unit == null
                || !(interval.value() instanceof Literal amount
                        && amount.value().matches("-?\\d{1,5}")
                        && amount.kind() != Literal.Kind.HEX
                        && amount.kind() != Literal.Kind.BIT)) {
            throw new NotExact("arithmetic on a date that is not constant");
        }
        return Day.of(Comparisons.day(start.plus(Long.parseLong(amount.value()) * (back ? -1 : 1), unit)
                .toString()));
    }

    private Term round(Expression call, Term operand, int places) {
        int scale = scalars.typeOf(call).scale();
        return switch (operand) {
            case Num number -> Arithmetic.round(number, places, scale);
            case Quotient quotient -> Arithmetic.round(quotient, places, scale);
            default -> throw new NotExact(call);
        };
    }

    /** What a zero month or day gives depends on the SQL mode, so {@code whole_date} fails on one. */
    private static Term part(String name, Term time) {
        if (name.equals("date") && time instanceof Quoted quoted) {
            return Day.of(Comparisons.day(quoted.literal().value()));
        }
        if (!(time instanceof Moment
                || (time instanceof Day && !Set.of("hour", "minute").contains(name)))) {
            throw new NotExact(name.toUpperCase(Locale.ROOT) + "() of what is no date");
        }
        String day =
                "whole_date(" + (time instanceof Day ? time.sql() : time.sql() + " >> " + PackedTimes.CLOCK_BITS) + ")";
        String month = "((" + day + " >> 5) % " + PackedTimes.MONTHS + ")";
        return switch (name) {
            case "date" -> new Day("CAST(" + day + " AS INTEGER)", null);
            case "year" -> unsigned("((" + day + " >> 5) // " + PackedTimes.MONTHS + ")");
            case "quarter" -> unsigned("((" + month + " + 2) // 3)");
            case "month" -> unsigned(month);
            case "hour" -> unsigned("CASE WHEN " + day + " > 0 THEN (" + time.sql() + " >> 36) & 31 END");
            case "minute" -> unsigned("CASE WHEN " + day + " > 0 THEN (" + time.sql() + " >> 30) & 63 END");
            default -> unsigned("(" + day + " & 31)");
        };
    }

    private static Num unsigned(String sql) {
        return new Num(sql, 0, Set.of(Term.Trait.MAYBE_UNSIGNED));
    }

    private Text piece(Expression source, String bounds) {
        Text whole = text(source);
        String sql = "substring(" + whole.sql() + ", " + bounds + ")";
        return new Text(
                sql,
                whole.key() == null
                        ? null
                        : "unhex(equality_key(" + sql + ", " + whole.collation().id() + "))",
                whole.collation(),
                false);
    }

    private Text text(Expression expression) {
        if (scalars.value(expression) instanceof Text text) {
            return text;
        }
        throw new NotExact(expression);
    }

    private static int whole(Expression argument) {
        if (argument instanceof Literal literal
                && literal.kind() == Literal.Kind.INTEGER
                && literal.value().matches("\\d{1,6}")) {
            return Integer.parseInt(literal.value());
        }
        throw new NotExact(argument);
    }
}
