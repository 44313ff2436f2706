package org.shardscope.engine.sql;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A scalar expression. Brackets and unary plus leave no node, {@code !a} is a {@link Not}, and {@code a || b} is an
 * {@link Or} or a call of concat, as the dialect has it. Function names and units are in lower case.
 */
public sealed interface Expression extends Node {
    /** The direct operands, without entering subqueries. */
    default List<Expression> children() {
        List<Expression> children = new ArrayList<>();
        Children.map(this, child -> {
            children.add(child);
            return child;
        });
        return children;
    }

    /** This expression with each of {@link #children()} replaced, in the same order. */
    default Expression mapChildren(UnaryOperator<Expression> replace) {
        return Children.map(this, replace);
    }

    /**
     * A constant. {@code sql} is printed as it is. {@code value} is the decoded string or temporal text, the number with
     * its sign, "1" or "0" for a boolean, or the digits of a hex or bit literal. {@code introducer} is a lower-case
     * charset name such as "binary".
     */
    record Literal(
            Literal.Kind kind,
            String sql,
            String value,
            @Nullable String introducer) implements Expression {
        public enum Kind {
            NULL,
            BOOLEAN,
            INTEGER,
            DECIMAL,
            FLOAT,
            STRING,
            HEX,
            BIT,
            DATE,
            TIME,
            TIMESTAMP
        }

        public static final Literal NULL = new Literal(Literal.Kind.NULL, "null", "", null);
        public static final Literal TRUE = new Literal(Literal.Kind.BOOLEAN, "true", "1", null);
        public static final Literal FALSE = new Literal(Literal.Kind.BOOLEAN, "false", "0", null);

        public static Literal of(long value) {
            return number(Literal.Kind.INTEGER, Long.toString(value));
        }

        public static Literal of(BigInteger value) {
            return number(Literal.Kind.INTEGER, value.toString());
        }

        public static Literal of(BigDecimal value) {
            return number(value.scale() > 0 ? Literal.Kind.DECIMAL : Literal.Kind.INTEGER, value.toPlainString());
        }

        public static Literal of(double value) {
            return Literals.ofDouble(value);
        }

        static Literal number(Literal.Kind kind, String digits) {
            return new Literal(kind, digits, digits, null);
        }

        /** A string that reads the same under every sql_mode. */
        public static Literal string(String value) {
            return Literals.string(value);
        }

        public static Literal binary(byte[] bytes) {
            return encoded("binary", bytes);
        }

        /** A string given as its bytes in the named charset. */
        public static Literal encoded(String charset, byte[] bytes) {
            return Literals.encoded(charset, bytes);
        }

        /** As {@link #encoded}, for a server only: a large value keeps its raw bytes, since hex would not fit in a packet. */
        public static Literal compact(String charset, byte[] bytes) {
            return Literals.compact(charset, bytes);
        }

        /** A DATE, TIME or TIMESTAMP literal. */
        public static Literal temporal(Literal.Kind kind, String value) {
            return Literals.temporal(kind, value);
        }

        /** The bytes that a hex or bit literal spells, or else those of the value as the client sent it. */
        public byte[] bytes() {
            return Literals.bytes(this);
        }

        public boolean isNumber() {
            return kind == Literal.Kind.INTEGER || kind == Literal.Kind.DECIMAL || kind == Literal.Kind.FLOAT;
        }
    }

    record Column(@Nullable String schema, @Nullable String table, String name) implements Expression {
        public static Column of(String name) {
            return new Column(null, null, name);
        }

        public static Column of(@Nullable String table, String name) {
            return new Column(null, table, name);
        }
    }

    record UserVariable(String name) implements Expression {}

    /** The name is in lower case. */
    record SystemVariable(Scope scope, String name) implements Expression {
        public enum Scope {
            UNSPECIFIED,
            SESSION,
            GLOBAL,
            PERSIST,
            PERSIST_ONLY
        }
    }

    /** A {@code ?}, counted from 0 in the order of the text. */
    record Parameter(int index) implements Expression {}

    /** {@code :name}, a value that the engine binds later. */
    record Argument(String name) implements Expression {}

    record Unary(Unary.Kind kind, Expression operand) implements Expression {
        public enum Kind {
            MINUS,
            BIT_NOT,
            BINARY
        }
    }

    record Binary(Operator operator, Expression left, Expression right) implements Expression {
        /** Written out because the generated method takes too much stack for a long sum. */
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Binary binary
                    && operator == binary.operator
                    && right.equals(binary.right)
                    && left.equals(binary.left);
        }

        @Override
        public int hashCode() {
            return (left.hashCode() * 31 + right.hashCode()) * 31 + operator.hashCode();
        }
    }

    /** Two or more terms; a term that is itself an AND is spliced in. */
    record And(List<Expression> terms) implements Expression {
        public And {
            terms = Expressions.flatten(terms, term -> term instanceof And and ? and.terms() : List.of(term));
        }
    }

    /** Two or more terms; a term that is itself an OR is spliced in. */
    record Or(List<Expression> terms) implements Expression {
        public Or {
            terms = Expressions.flatten(terms, term -> term instanceof Or or ? or.terms() : List.of(term));
        }
    }

    record Not(Expression operand) implements Expression {}

    /** {@code IS [NOT] NULL, TRUE or FALSE}; UNKNOWN is read as NULL. */
    record Is(Expression operand, boolean negated, Truth truth) implements Expression {
        public enum Truth {
            NULL,
            TRUE,
            FALSE
        }
    }

    record Between(Expression operand, boolean negated, Expression low, Expression high) implements Expression {}

    record InList(Expression operand, boolean negated, List<Expression> values) implements Expression {
        public InList {
            values = List.copyOf(values);
        }
    }

    record InQuery(Expression operand, boolean negated, Query query) implements Expression {}

    /** A comparison with ALL, or else with ANY or SOME. */
    record Quantified(Expression operand, Operator operator, boolean all, Query query) implements Expression {}

    record Exists(Query query) implements Expression {}

    record Subquery(Query query) implements Expression {}

    record Like(
            Like.Kind kind,
            Expression operand,
            boolean negated,
            Expression pattern,
            @Nullable Expression escape) implements Expression {
        public enum Kind {
            LIKE,
            REGEXP
        }
    }

    /** A row of two or more values. */
    record Tuple(List<Expression> values) implements Expression {
        public Tuple {
            values = List.copyOf(values);
        }
    }

    record Case(
            @Nullable Expression operand,
            List<When> whens,
            @Nullable Expression otherwise) implements Expression {
        public record When(Expression condition, Expression result) {}

        public Case {
            whens = List.copyOf(whens);
        }

        /** What each WHEN gives, and last what ELSE does. */
        public List<Expression> results() {
            return Stream.concat(
                            whens.stream().map(When::result),
                            Stream.of(Objects.requireNonNullElse(otherwise, Literal.NULL)))
                    .toList();
        }

        /** Written out, as for {@link Binary}. */
        @Override
        public boolean equals(@Nullable Object other) {
            if (!(other instanceof Case that) || whens.size() != that.whens.size()) {
                return false;
            }
            for (int i = 0; i < whens.size(); i++) {
                if (!whens.get(i).condition.equals(that.whens.get(i).condition)
                        || !whens.get(i).result.equals(that.whens.get(i).result)) {
                    return false;
                }
            }
            return Objects.equals(operand, that.operand) && Objects.equals(otherwise, that.otherwise);
        }

        @Override
        public int hashCode() {
            int hash = Objects.hashCode(operand) * 31 + Objects.hashCode(otherwise);
            for (When when : whens) {
                hash = (hash * 31 + when.condition.hashCode()) * 31 + when.result.hashCode();
            }
            return hash;
        }
    }

    record Collate(Expression operand, String collation) implements Expression {}

    /** Stands only to the right of + or -, as a function's argument, or in a window frame. */
    record Interval(Expression value, String unit) implements Expression {}

    /** A function with plain arguments, {@code VALUES(column)} among them. */
    record Call(@Nullable String schema, String name, List<Expression> arguments) implements Expression {
        public Call {
            arguments = List.copyOf(arguments);
        }

        public static Call of(String name, Expression... arguments) {
            return new Call(null, name, List.of(arguments));
        }
    }

    /** {@code COUNT(*)} has no arguments. */
    record Aggregate(
            String name,
            boolean distinct,
            List<Expression> arguments,
            List<OrderItem> orderBy,
            @Nullable Literal separator,
            @Nullable Limit limit)
            implements Expression {
        public Aggregate {
            arguments = List.copyOf(arguments);
            orderBy = List.copyOf(orderBy);
        }

        public static Aggregate of(String name, Expression... arguments) {
            return new Aggregate(name, false, List.of(arguments), List.of(), null, null);
        }
    }

    /**
     * {@code function OVER window}. The children are the function's arguments and the window's expressions, not the
     * function itself, so a walk never takes {@code SUM(x) OVER ()} for an aggregate.
     */
    record Windowed(Expression function, Window window) implements Expression {}

    /**
     * A function with syntax of its own, as the text around its arguments: {@code CAST(a AS CHAR)} has the pieces
     * "cast(" and " as char)", and a bare {@code CURRENT_DATE} has one piece.
     */
    record KeywordCall(String name, List<String> pieces, List<Expression> arguments) implements Expression {
        public KeywordCall {
            pieces = List.copyOf(pieces);
            arguments = List.copyOf(arguments);
            if (pieces.size() != arguments.size() + 1) {
                throw new IllegalArgumentException(name + " needs one more piece than it has arguments");
            }
        }

        public static KeywordCall cast(Expression operand, String type) {
            return new KeywordCall("cast", List.of("cast(", " as " + type + ")"), List.of(operand));
        }
    }

    /** The bare DEFAULT of a write or a SET; {@code DEFAULT(column)} is a {@link Call}. */
    record Default() implements Expression {}

    /** {@code @variable := value}. */
    record Assign(String variable, Expression value) implements Expression {}
}
