package org.shardscope.engine.plan.column;

import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.collations.Collation;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.column.Term.Day;
import org.shardscope.engine.plan.column.Term.Num;
import org.shardscope.engine.plan.column.Term.Quoted;
import org.shardscope.engine.plan.column.Term.Quotient;
import org.shardscope.engine.plan.column.Term.Text;
import org.shardscope.engine.plan.context.PackedTimes;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.And;
import org.shardscope.engine.sql.Expression.Between;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Call;
import org.shardscope.engine.sql.Expression.Case;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Exists;
import org.shardscope.engine.sql.Expression.InList;
import org.shardscope.engine.sql.Expression.InQuery;
import org.shardscope.engine.sql.Expression.Interval;
import org.shardscope.engine.sql.Expression.Is;
import org.shardscope.engine.sql.Expression.KeywordCall;
import org.shardscope.engine.sql.Expression.Like;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Not;
import org.shardscope.engine.sql.Expression.Or;
import org.shardscope.engine.sql.Expression.Subquery;
import org.shardscope.engine.sql.Expression.Unary;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.value.ValueType;
import org.shardscope.engine.value.ValueType.Kind;

/** Translates expressions. Whatever is not listed here is {@link NotExact}. */
final class Scalars {
    private final Translator queries;
    private final Function<Expression, ValueType> types;
    private final Functions functions = new Functions(this);

    Scalars(Translator queries, Function<Expression, ValueType> types) {
        this.queries = queries;
        this.types = types;
    }

    /** As a server describes it. */
    ValueType typeOf(Expression expression) {
        return types.apply(expression);
    }

    Term value(Expression expression) {
        if (queries.groupedValue(expression) instanceof Term grouped) {
            return grouped;
        }
        return switch (expression) {
            case Literal literal -> literal(literal);
            case Column column -> queries.column(column);
            case Unary(Unary.Kind kind, Expression operand)
            when kind == Unary.Kind.MINUS -> Arithmetic.negate(number(operand));
            case Binary binary when !binary.operator().isComparison() -> arithmetic(binary);
            case Binary _, And _, Or _, Not _, Is _, Between _, InList _, InQuery _, Exists _, Like _ ->
                Num.integer("CAST(" + condition(expression) + " AS INTEGER)");
            case Case choice -> choice(choice);
            case Subquery(Query query) -> {
                Translator.Rows rows = queries.nested(query);
                if (rows.only() instanceof Term.Null) {
                    // It would not be run, and so not fail on a second row.
                    throw new NotExact(expression);
                }
                yield rows.only().map(sql -> "(SELECT " + sql + " FROM " + rows.table() + ")");
            }
            case Call call when call.schema() == null -> functions.call(call, call.name(), call.arguments());
            case KeywordCall call -> functions.keywordCall(call);
            default -> throw new NotExact(expression);
        };
    }

    /** As {@link #value}, for one that is selected, grouped or aggregated. A string literal gets its collation. */
    Term typed(Expression expression) {
        Term term = value(expression);
        if ((term instanceof Day || term instanceof Term.Moment) && !queries.isMariaDb()) {
            // MySQL turns a zero or invalid date to NULL or zero when it stores it on the way, as its plan has it.
            String check = "real_date(%s, " + (term instanceof Day ? 0 : PackedTimes.CLOCK_BITS) + ")";
            return term.map(sql ->
                    expression instanceof Column ? check.formatted(sql) : Arithmetic.once(sql, check.formatted("v")));
        }
        return term instanceof Quoted quoted ? Comparisons.text(quoted, collationOf(expression)) : term;
    }

    Num number(Expression expression) {
        return switch (value(expression)) {
            case Num number -> number;
            case Term.Null _ -> Num.integer("CAST(NULL AS BIGINT)");
            default -> throw new NotExact(expression);
        };
    }

    String condition(Expression expression) {
        if (queries.groupedValue(expression) instanceof Num grouped) {
            return "(" + grouped.sql() + " <> 0)";
        }
        return "("
                + switch (expression) {
                    case And and -> and.terms().stream().map(this::condition).collect(Collectors.joining(" AND "));
                    case Or or -> or.terms().stream().map(this::condition).collect(Collectors.joining(" OR "));
                    case Not not -> "NOT " + condition(not.operand());
                    case Is is ->
                        (is.truth() == Is.Truth.NULL ? nullable(is.operand()) : condition(is.operand()))
                                + (is.negated() ? " IS NOT " : " IS ")
                                + is.truth();
                    case Binary binary when binary.operator().isComparison() -> comparison(binary);
                    case Between between -> {
                        List<String> sides =
                                comparable(List.of(between.operand(), between.low(), between.high()), true);
                        yield sides.get(0) + not(between.negated()) + " BETWEEN " + sides.get(1) + " AND "
                                + sides.get(2);
                    }
                    case InList in -> {
                        List<String> all = comparable(
                                Stream.concat(Stream.of(in.operand()), in.values().stream())
                                        .toList(),
                                false);
                        yield all.getFirst() + not(in.negated()) + " IN ("
                                + String.join(", ", all.subList(1, all.size())) + ")";
                    }
                    case InQuery in -> {
                        Translator.Rows rows = queries.nested(in.query());
                        List<String> sides = Comparisons.comparable(List.of(value(in.operand()), rows.only()), false);
                        yield sides.getFirst() + not(in.negated()) + " IN (SELECT " + sides.getLast() + " FROM "
                                + rows.table() + ")";
                    }
                    case Exists(Query query) ->
                        "EXISTS (SELECT 1 FROM "
                                + queries.nested(withoutItems(query)).table() + ")";
                    case Like like -> like(like);
                    default -> number(expression).sql() + " <> 0";
                }
                + ")";
    }

    /** One of the branches, by SQL that {@code pick} makes of theirs. */
    Term choose(Expression whole, List<Expression> branches, Function<List<String>, String> pick) {
        List<Term> terms = Comparisons.unify(branches.stream()
                .map(this::value)
                .map(term -> term instanceof Quoted quoted ? Comparisons.text(quoted, collationOf(whole)) : term)
                .toList());
        Term first = terms.getFirst();
        return first.rename(
                pick.apply(terms.stream().map(Term::sql).toList()),
                first instanceof Text
                        ? pick.apply(terms.stream()
                                .map(term -> Comparisons.key((Text) term))
                                .toList())
                        : null);
    }

    private Term choice(Case choice) {
        Expression operand = choice.operand();
        if (operand != null) {
            // One type serves all the comparisons.
            comparable(
                    Stream.concat(Stream.of(operand), choice.whens().stream().map(Case.When::condition))
                            .toList(),
                    false);
        }
        List<String> conditions = choice.whens().stream()
                .map(when ->
                        condition(operand == null ? when.condition() : Expressions.equal(operand, when.condition())))
                .toList();
        return choose(
                choice,
                choice.results(),
                branches -> IntStream.range(0, conditions.size())
                        .mapToObj(i -> " WHEN " + conditions.get(i) + " THEN " + branches.get(i))
                        .collect(Collectors.joining("", "CASE", " ELSE " + branches.getLast() + " END")));
    }

    private static Term literal(Literal literal) {
        String value = literal.value();
        return switch (literal.kind()) {
            case NULL -> new Term.Null();
            case BOOLEAN, INTEGER, DECIMAL -> Arithmetic.constant(new BigDecimal(value));
            case DATE -> Day.of(Comparisons.day(value));
            case TIMESTAMP -> Comparisons.moment(value);
            case STRING -> {
                if (literal.introducer() != null
                        || value.codePoints().anyMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE)) {
                    throw new NotExact(literal);
                }
                yield new Quoted(literal);
            }
            case FLOAT, HEX, BIT, TIME -> throw new NotExact(literal);
        };
    }

    private Term arithmetic(Binary binary) {
        Operator operator = binary.operator();
        if (binary.right() instanceof Interval interval) {
            return Functions.shift(value(binary.left()), interval, operator == Operator.SUBTRACT);
        }
        if (operator == Operator.DIVIDE) {
            return Arithmetic.divide(number(binary.left()), number(binary.right()), decimalScale(binary));
        }
        Term left = value(binary.left());
        Term right = value(binary.right());
        if (left instanceof Num a && right instanceof Num b) {
            return Arithmetic.apply(operator, a, b);
        }
        if (operator == Operator.MULTIPLY
                && (left instanceof Quotient ? left : right) instanceof Quotient quotient
                && (left instanceof Quotient ? right : left) instanceof Num factor
                && factor.sql().matches("\\d+")) {
            return Arithmetic.times(quotient, factor);
        }
        throw new NotExact(binary);
    }

    int decimalScale(Expression division) {
        ValueType type = typeOf(division);
        if (!type.is(Kind.DECIMAL)) {
            throw new NotExact(division);
        }
        return type.scale();
    }

    private String comparison(Binary binary) {
        Operator operator = binary.operator();
        Term left = value(binary.left());
        Term right = value(binary.right());
        if (left instanceof Num number && right instanceof Quotient quotient) {
            return Arithmetic.compare(number, sql(operator), quotient);
        }
        if (left instanceof Quotient quotient && right instanceof Num number) {
            return Arithmetic.compare(number, sql(operator.mirrored()), quotient);
        }
        List<String> sides = Comparisons.comparable(List.of(left, right), operator.mirrored() != operator);
        return sides.getFirst() + " " + sql(operator) + " " + sides.getLast();
    }

    private static String sql(Operator comparison) {
        return comparison == Operator.NULL_SAFE_EQUAL ? "IS NOT DISTINCT FROM" : comparison.sql();
    }

    private List<String> comparable(List<Expression> expressions, boolean ordered) {
        return Comparisons.comparable(expressions.stream().map(this::value).toList(), ordered);
    }

    private String like(Like like) {
        if (like.kind() == Like.Kind.LIKE
                && like.escape() == null
                && value(like.operand()) instanceof Text text
                && value(like.pattern()) instanceof Quoted pattern) {
            return (like.negated() ? "NOT " : "") + Likes.like(text, pattern);
        }
        throw new NotExact(like);
    }

    private String nullable(Expression operand) {
        Term term = value(operand);
        if ((term instanceof Day || term instanceof Term.Moment)
                && typeOf(operand).mayHideZeroDate()) {
            throw new NotExact("IS NULL on a date that is NOT NULL, which finds zero dates");
        }
        return term.sql();
    }

    private Collation collationOf(Expression expression) {
        if (typeOf(expression).collation() instanceof Collation collation) {
            return collation;
        }
        throw new NotExact(expression);
    }

    /** EXISTS does not look at the columns, which may be of any type. */
    private static Query withoutItems(Query query) {
        return query instanceof Select select
                        && Selects.onlyFiltersAndProjects(select)
                        && select.orderBy().isEmpty()
                ? select.withItems(Selects.items(List.of(Literal.of(1))))
                : query;
    }

    private static String not(boolean negated) {
        return negated ? " NOT" : "";
    }
}
