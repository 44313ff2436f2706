package org.shardscope.engine.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Expression.And;
import org.shardscope.engine.sql.Expression.Between;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Call;
import org.shardscope.engine.sql.Expression.Collate;
import org.shardscope.engine.sql.Expression.Default;
import org.shardscope.engine.sql.Expression.InList;
import org.shardscope.engine.sql.Expression.InQuery;
import org.shardscope.engine.sql.Expression.Interval;
import org.shardscope.engine.sql.Expression.Is;
import org.shardscope.engine.sql.Expression.Like;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Not;
import org.shardscope.engine.sql.Expression.Or;
import org.shardscope.engine.sql.Expression.Quantified;
import org.shardscope.engine.sql.Expression.Subquery;
import org.shardscope.engine.sql.Expression.Tuple;
import org.shardscope.engine.sql.Expression.Unary;

/** Reads operators by precedence climbing. */
final class ExpressionParser {
    private static final int NO_OPERATOR = -1;

    private ExpressionParser() {}

    static Expression expression(Tokens in) {
        return expression(in, Precedence.ASSIGN);
    }

    /** A value in a write, where a bare DEFAULT may stand. */
    static Expression valueOrDefault(Tokens in) {
        return !in.at("default", "(") && in.accept("default") ? new Default() : expression(in);
    }

    /** Reads for as long as operators bind at least as tightly as {@code loosest}. */
    static Expression expression(Tokens in, int loosest) {
        int mark = in.nesting.enter(Nesting.EXPRESSION);
        Expression result;
        if (loosest <= Precedence.NOT && in.at("not") && !in.dialect.has(Dialect.Mode.HIGH_NOT_PRECEDENCE)) {
            in.take();
            result = operators(in, new Not(expression(in, Precedence.NOT)), loosest, Precedence.NOT);
        } else {
            result = operators(in, unary(in), loosest, Precedence.PRIMARY);
        }
        in.nesting.leave(Nesting.EXPRESSION, mark);
        return result;
    }

    /** INTERVAL with its value and unit, or else an expression that starts with the function of that name. */
    static Expression interval(Tokens in, int loosest) {
        int mark = in.nesting.enter(Nesting.EXPRESSION);
        in.expect("interval");
        Expression first = in.at("(") ? PrimaryParser.primary(in) : null;
        Expression result;
        if (first instanceof Tuple(List<Expression> values)) {
            result = operators(in, new Call(null, "interval", values), loosest, Precedence.PRIMARY);
        } else {
            Expression value =
                    first == null ? expression(in) : operators(in, first, Precedence.ASSIGN, Precedence.PRIMARY);
            result = new Interval(value, unit(in));
        }
        in.nesting.leave(Nesting.EXPRESSION, mark);
        return result;
    }

    static String unit(Tokens in) {
        String unit = in.key().startsWith("sql_tsi_") ? in.key().substring("sql_tsi_".length()) : in.key();
        if (!Keywords.UNITS.contains(unit)) {
            throw in.error();
        }
        in.take();
        return unit;
    }

    private static Expression unary(Tokens in) {
        return switch (in.key()) {
            case "+" -> operand(in);
            case "-" -> minus(in);
            case "~" -> new Unary(Unary.Kind.BIT_NOT, operand(in));
            case "binary" -> new Unary(Unary.Kind.BINARY, operand(in));
            case "!" -> new Not(operand(in));
            case "not" -> {
                if (!in.dialect.has(Dialect.Mode.HIGH_NOT_PRECEDENCE)) {
                    throw in.error();
                }
                yield new Not(operand(in));
            }
            case "interval" -> leadingInterval(in, Operator.ADD);
            default -> PrimaryParser.primary(in);
        };
    }

    private static Expression operand(Tokens in) {
        in.take();
        return expression(in, Precedence.UNARY);
    }

    /** MariaDB reads {@code - INTERVAL 1 DAY + a} as the day before {@code a}. */
    private static Expression minus(Tokens in) {
        if (in.dialect.isMariaDb() && in.at("-", "interval")) {
            in.take();
            return leadingInterval(in, Operator.SUBTRACT);
        }
        return negate(operand(in));
    }

    private static Expression negate(Expression operand) {
        return operand instanceof Literal number
                        && number.isNumber()
                        && !number.sql().startsWith("-")
                ? Literal.number(number.kind(), "-" + number.sql())
                : new Unary(Unary.Kind.MINUS, operand);
    }

    /** In {@code INTERVAL 1 DAY + a = b} both servers add the day to {@code a = b}. */
    private static Expression leadingInterval(Tokens in, Operator operator) {
        Expression interval = interval(in, Precedence.PRIMARY);
        if (!(interval instanceof Interval)) {
            return operator == Operator.ADD ? interval : negate(interval);
        }
        in.expect("+");
        return new Binary(operator, expression(in, Precedence.NOT), interval);
    }

    /** After an operator, only one as loose or looser can follow: {@code a IS NULL + 1} is an error. */
    private static Expression operators(Tokens in, Expression first, int loosest, int tightest) {
        Expression left = first;
        int ceiling = tightest;
        for (int level = level(in);
                level >= loosest && level <= ceiling;
                level = level(in)) { // A chain of arithmetic is printed in a loop, so it needs less stack.
            in.nesting.link(
                    level >= Precedence.BIT_OR && level <= Precedence.BIT_XOR ? Nesting.LINK : Nesting.EXPRESSION);
            left = switch (level) {
                case Precedence.OR -> new Or(terms(in, left, level));
                case Precedence.AND -> new And(terms(in, left, level));
                case Precedence.CONCAT -> new Call(null, "concat", terms(in, left, level));
                case Precedence.COMPARISON -> comparison(in, left);
                case Precedence.PREDICATE -> predicate(in, left);
                case Precedence.COLLATE -> {
                    in.take();
                    yield new Collate(left, in.lowerCaseName());
                }
                default -> binary(in, left, level);
            };
            ceiling = ceilingAfter(left, level, in.dialect);
        }
        return left;
    }

    private static int ceilingAfter(Expression last, int level, Dialect dialect) {
        if (level == Precedence.SUM && last instanceof Binary sum && sum.right() instanceof Interval) {
            // The unit closes the sum, so a + INTERVAL 1 DAY * 2 doubles all of it.
            return Precedence.BIT_XOR;
        }
        if (dialect.isMariaDb()) {
            return level;
        }
        // MySQL chains neither predicates nor truth tests.
        boolean truthTest = last instanceof Is test && test.truth() != Is.Truth.NULL;
        return truthTest ? Precedence.NOT : level == Precedence.PREDICATE ? Precedence.COMPARISON : level;
    }

    private static int level(Tokens in) {
        return switch (in.key()) {
            case "", ",", ")" -> NO_OPERATOR;
            case "or" -> Precedence.OR;
            case "||" -> in.dialect.has(Dialect.Mode.PIPES_AS_CONCAT) ? Precedence.CONCAT : Precedence.OR;
            case "and", "&&" -> Precedence.AND;
            case "is" -> Precedence.COMPARISON;
            case "in", "between", "like", "regexp", "rlike" -> Precedence.PREDICATE;
            case "not" -> isNegatable(in.peek(1).key()) ? Precedence.PREDICATE : NO_OPERATOR;
            case "sounds" -> in.at("sounds", "like") ? Precedence.PREDICATE : NO_OPERATOR;
            case "member" -> in.at("member", "of") || in.at("member", "(") ? Precedence.PREDICATE : NO_OPERATOR;
            case "collate" -> Precedence.COLLATE;
            default -> {
                Operator operator = operator(in.key());
                yield operator == null ? NO_OPERATOR : Precedence.of(operator);
            }
        };
    }

    private static boolean isNegatable(String key) {
        return switch (key) {
            case "in", "between", "like", "regexp", "rlike" -> true;
            default -> false;
        };
    }

    private static @Nullable Operator operator(String key) {
        return switch (key) {
            case "xor" -> Operator.XOR;
            case "=" -> Operator.EQUAL;
            case "<=>" -> Operator.NULL_SAFE_EQUAL;
            case "!=", "<>" -> Operator.NOT_EQUAL;
            case "<" -> Operator.LESS;
            case "<=" -> Operator.LESS_OR_EQUAL;
            case ">" -> Operator.GREATER;
            case ">=" -> Operator.GREATER_OR_EQUAL;
            case "|" -> Operator.BIT_OR;
            case "&" -> Operator.BIT_AND;
            case "<<" -> Operator.SHIFT_LEFT;
            case ">>" -> Operator.SHIFT_RIGHT;
            case "+" -> Operator.ADD;
            case "-" -> Operator.SUBTRACT;
            case "*" -> Operator.MULTIPLY;
            case "/" -> Operator.DIVIDE;
            case "div" -> Operator.INTEGER_DIVIDE;
            case "%", "mod" -> Operator.MODULO;
            case "^" -> Operator.BIT_XOR;
            default -> null;
        };
    }

    private static Operator takeOperator(Tokens in) {
        return Objects.requireNonNull(operator(in.take().key()));
    }

    private static List<Expression> terms(Tokens in, Expression first, int level) {
        List<Expression> terms = new ArrayList<>();
        terms.add(first);
        while (level(in) == level) {
            in.take();
            terms.add(expression(in, level + 1));
        }
        return terms;
    }

    private static Expression binary(Tokens in, Expression left, int level) {
        Operator operator = takeOperator(in);
        return new Binary(
                operator,
                left,
                level == Precedence.SUM && in.at("interval") ? interval(in, level + 1) : expression(in, level + 1));
    }

    private static Expression comparison(Tokens in, Expression left) {
        if (in.accept("is")) {
            boolean negated = in.accept("not");
            return new Is(
                    left,
                    negated,
                    switch (in.expectAny("null", "unknown", "true", "false")) {
                        case "true" -> Is.Truth.TRUE;
                        case "false" -> Is.Truth.FALSE;
                        default -> Is.Truth.NULL;
                    });
        }
        Operator operator = takeOperator(in);
        if (in.at("all") || in.at("any", "(") || in.at("some", "(")) {
            boolean all = in.take().key().equals("all");
            return new Quantified(left, operator, all, QueryParser.bracketed(in));
        }
        return new Binary(operator, left, expression(in, Precedence.PREDICATE));
    }

    /** MariaDB chains predicates to the left, but reads {@code a LIKE b NOT IN (c)} as {@code a LIKE (b NOT IN (c))}. */
    private static Expression pattern(Tokens in, int level) {
        int mark = in.nesting.enter(Nesting.EXPRESSION);
        Expression pattern = expression(in, level);
        while (in.dialect.isMariaDb() && in.at("not") && level(in) == Precedence.PREDICATE) {
            in.nesting.link(Nesting.EXPRESSION);
            pattern = predicate(in, pattern);
        }
        in.nesting.leave(Nesting.EXPRESSION, mark);
        return pattern;
    }

    private static Expression predicate(Tokens in, Expression left) {
        boolean negated = in.accept("not");
        return switch (in.take().key()) {
            case "in" -> {
                List<Expression> values = PrimaryParser.bracketContents(in);
                yield values.size() == 1 && values.getFirst() instanceof Subquery(Query query)
                        ? new InQuery(left, negated, query)
                        : new InList(left, negated, values);
            }
            case "between" -> {
                Expression low = expression(in, in.dialect.isMariaDb() ? Precedence.PREDICATE : Precedence.BIT_OR);
                in.expect("and");
                yield new Between(left, negated, low, expression(in, Precedence.PREDICATE));
            }
            case "like" -> {
                int level = in.dialect.isMariaDb() ? Precedence.BIT_OR : Precedence.CONCAT;
                Expression pattern = pattern(in, level);
                yield new Like(Like.Kind.LIKE, left, negated, pattern, in.accept("escape") ? pattern(in, level) : null);
            }
            case "sounds" -> {
                in.expect("like");
                yield new Binary(Operator.SOUNDS_LIKE, left, pattern(in, Precedence.BIT_OR));
            }
            case "member" -> {
                in.accept("of");
                in.expect("(");
                Expression array = expression(in);
                in.expect(")");
                yield new Binary(Operator.MEMBER_OF, left, array);
            }
            default -> new Like(Like.Kind.REGEXP, left, negated, pattern(in, Precedence.BIT_OR), null);
        };
    }
}
