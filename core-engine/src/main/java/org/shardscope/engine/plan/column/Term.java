package org.shardscope.engine.plan.column;

import java.time.LocalDate;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.Collation;
import org.shardscope.engine.plan.context.PackedTimes;
import org.shardscope.engine.sql.Expression.Literal;

/** An expression in the column store's SQL, with what is known of its values. */
sealed interface Term {
    String sql();

    /** A term of the same type, whose SQL is this one's put through {@code change}. */
    default Term map(UnaryOperator<String> change) {
        return rename(
                change.apply(sql()), this instanceof Text text && text.key != null ? change.apply(text.key) : null);
    }

    /** A term of the same type with other SQL. */
    default Term rename(String sql, @Nullable String key) {
        return switch (this) {
            case Null none -> none;
            case Num number -> new Num(sql, number.scale, number.traits);
            case Quotient quotient -> new Quotient(sql, quotient.scale, quotient.printable);
            case Day _ -> new Day(sql, null);
            case Moment moment -> new Moment(sql, moment.fractionDigits);
            case Text text -> new Text(sql, key, text.collation, text.enumerated);
            case Quoted quoted -> throw new NotExact(quoted.literal);
        };
    }

    enum Trait {
        /** It may need 128 bits. */
        WIDE,
        /** A server may refuse a negative result of arithmetic on it. */
        MAYBE_UNSIGNED,
        /** A server keeps some of its values with fewer digits than the scale, and divides those to fewer digits. */
        UNEVEN
    }

    record Null() implements Term {
        @Override
        public String sql() {
            return "NULL";
        }
    }

    /** An integer or decimal, times ten to its scale. */
    record Num(String sql, int scale, Set<Trait> traits) implements Term {
        static Num integer(String sql) {
            return new Num(sql, 0, Set.of());
        }

        boolean is(Trait trait) {
            return traits.contains(trait);
        }
    }

    /**
     * A result of division. A server computes on with more digits than it prints, or not, as its plan has it. So this is
     * a struct of the bounds {@code low} and {@code high} and, if {@code printable}, the printed value {@code shown}.
     */
    record Quotient(String sql, int scale, boolean printable) implements Term {}

    record Day(String sql, @Nullable LocalDate constant) implements Term {
        static Day of(LocalDate day) {
            return new Day(Integer.toString(PackedTimes.date(day.toString())), day);
        }
    }

    record Moment(String sql, int fractionDigits) implements Term {}

    /**
     * Text in a collation.
     *
     * @param key null if the strings may be too long to compare
     * @param enumerated whether a server sorts it by position
     */
    record Text(String sql, @Nullable String key, Collation collation, boolean enumerated) implements Term {}

    /** A string literal, which becomes a date or takes a collation from what it meets. */
    record Quoted(Literal literal) implements Term {
        @Override
        public String sql() {
            return "'" + literal.value().replace("'", "''") + "'";
        }
    }
}
