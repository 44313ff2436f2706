package org.shardscope.app.schema.diff;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.CellForm;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Lexeme;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.SqlText;

/** One spelling for an expression as a person writes it and as either server shows it. */
final class Spelling {
    private static final Map<String, String> SYNONYMS = Map.ofEntries(
            Map.entry("lcase", "lower"),
            Map.entry("ucase", "upper"),
            Map.entry("substr", "substring"),
            Map.entry("mid", "substring"),
            Map.entry("ceil", "ceiling"),
            Map.entry("power", "pow"),
            Map.entry("octet_length", "length"),
            Map.entry("character_length", "char_length"),
            Map.entry("day", "dayofmonth"),
            Map.entry("current_date", "curdate"),
            Map.entry("current_time", "curtime"),
            Map.entry("current_timestamp", "now"),
            Map.entry("localtime", "now"),
            Map.entry("localtimestamp", "now"));

    private Spelling() {}

    static String ofExpression(String sql, Dialect dialect) {
        try {
            return tokens(Printer.display(rewriter(true).expression(Parser.parseExpression(sql, dialect))));
        } catch (SqlError _) {
            return String.join(" ", DdlTerm.words(DdlTerm.of(sql, dialect)));
        }
    }

    static String ofQuery(Query query) {
        return tokens(Printer.display(
                rewriter(Rewriter.find(query, TableExpression.Table.class).size() == 1)
                        .query(query)));
    }

    private static Rewriter rewriter(boolean oneTable) {
        return Rewriter.ofExpressions(part -> switch (part) {
            case Expression.Column column ->
                Expression.Column.of(
                        oneTable ? null : column.table(), column.name().toLowerCase(Locale.ROOT));
            case Literal literal when literal.kind() == Literal.Kind.STRING -> Literal.string(literal.value());
            case Literal literal
            when literal.kind() == Literal.Kind.BOOLEAN -> Literal.of(Long.parseLong(literal.value()));
            case Expression.Unary(var kind, Literal number)
            when kind == Expression.Unary.Kind.MINUS && number.isNumber() ->
                Literal.of(new BigDecimal(number.value()).negate());
            case Expression.Call call -> call(call.name(), call.arguments());
            case Expression.KeywordCall call
            when SYNONYMS.containsKey(call.name()) || call.name().equals("substring") ->
                call(call.name(), call.arguments());
            case Expression.Aggregate count
            when count.name().equals("count") && count.arguments().equals(List.of(Literal.of(0))) ->
                Expression.Aggregate.of("count");
            case Expression.InList list
            when list.values().size() == 1 ->
                new Expression.Binary(
                        list.negated() ? Operator.NOT_EQUAL : Operator.EQUAL,
                        list.operand(),
                        list.values().getFirst());
            case Expression.Not(Expression.Like like) ->
                new Expression.Like(like.kind(), like.operand(), !like.negated(), like.pattern(), like.escape());
            default -> part;
        });
    }

    private static Expression call(String name, List<Expression> arguments) {
        if (name.equals("mod") && arguments.size() == 2) {
            return new Expression.Binary(Operator.MODULO, arguments.getFirst(), arguments.getLast());
        }
        if (name.equals("regexp_like") && arguments.size() == 2) {
            return new Expression.Like(
                    Expression.Like.Kind.REGEXP, arguments.getFirst(), false, arguments.getLast(), null);
        }
        return new Expression.Call(null, SYNONYMS.getOrDefault(name, name), arguments);
    }

    /** Leaves out what servers add: the character set of a cast, and an alias that repeats its column's name. */
    private static String tokens(String sql) {
        List<String> kept = new ArrayList<>();
        List<Lexeme> words = Lexeme.scan(sql, Dialect.DEFAULT);
        for (int i = 0; i < words.size(); i++) {
            Lexeme word = words.get(i);
            boolean hasNeighbours = i > 0 && i + 1 < words.size();
            if (hasNeighbours
                    && (word.key().equals("as")
                            ? words.get(i - 1)
                                    .value()
                                    .equalsIgnoreCase(words.get(i + 1).value())
                            : word.key().equals("charset"))) {
                i++;
            } else {
                kept.add(sql.substring(word.start(), word.end()));
            }
        }
        return String.join(" ", kept);
    }

    /** A column's default as the column would hold it, and empty for none. */
    static String ofDefault(@Nullable String sql, String type, Dialect dialect) {
        if (sql == null) {
            return "";
        }
        try {
            if (Parser.parseExpression(sql, dialect) instanceof Literal literal) {
                return literal.kind() == Literal.Kind.NULL ? "" : "'" + held(literal, type);
            }
        } catch (SqlError | NumberFormatException _) {
            // Its words stand for it.
        }
        String expression = ofExpression(sql, dialect);
        // The column's own precision counts.
        return expression.startsWith("now (") && expression.indexOf(')') == expression.length() - 1
                ? "now"
                : expression;
    }

    private static String held(Literal literal, String type) {
        boolean bytes = literal.kind() == Literal.Kind.HEX || literal.kind() == Literal.Kind.BIT;
        return switch (CellForm.ofDataType(type)) {
            case NUMBER, FLOAT, DOUBLE, BIT ->
                (bytes
                                ? new BigDecimal(new BigInteger(1, literal.bytes()))
                                : new BigDecimal(literal.value().strip()))
                        .stripTrailingZeros()
                        .toPlainString();
            case TEMPORAL -> {
                List<String> numbers =
                        new ArrayList<>(Splitter.on(CharMatcher.anyOf("-: T")).splitToList(literal.value()));
                numbers.replaceAll(part -> part.isEmpty()
                        ? "-"
                        : new BigDecimal(part).stripTrailingZeros().toPlainString());
                while (!numbers.isEmpty() && numbers.getLast().equals("0")) {
                    numbers.removeLast();
                }
                yield String.join(" ", numbers);
            }
            case STRING ->
                CharMatcher.anyOf(type.equals("char") ? " " : type.equals("binary") ? "\0" : "")
                        .trimTrailingFrom(bytes ? SqlText.decode(literal.bytes()) : literal.value());
        };
    }
}
