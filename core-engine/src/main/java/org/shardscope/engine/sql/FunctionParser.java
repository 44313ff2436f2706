package org.shardscope.engine.sql;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Call;
import org.shardscope.engine.sql.Expression.KeywordCall;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Windowed;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** Reads function calls, with the syntax that some of them have to themselves. */
final class FunctionParser {
    private static final Set<String> DISTINCT_AGGREGATES =
            Keywords.words("avg count group_concat json_arrayagg max min st_collect sum");
    private static final Set<String> OWN_SYNTAX = Keywords.words(
            "column_get get_format json_value lastval nextval timestampadd timestampdiff weight_string any some");

    private FunctionParser() {}

    static boolean atFunction(Tokens in) {
        String name = in.key();
        if (in.peek(1).key().equals("(")) {
            return (in.atName() && Printer.isPlain(name))
                    || Keywords.RESERVED_FUNCTIONS.contains(name)
                    || Keywords.BRACKETLESS_FUNCTIONS.contains(name)
                    || name.equals("match");
        }
        return (Keywords.BRACKETLESS_FUNCTIONS.contains(name) && !in.atName())
                || name.equals("match")
                || (in.dialect.isMariaDb()
                        && (in.at("next", "value") || in.at("previous", "value"))
                        && in.peek(2).key().equals("for"));
    }

    static Expression function(Tokens in) {
        String name = in.take().key();
        if (name.equals("match")) {
            return match(in);
        }
        if (!in.at("(")) {
            return bracketless(in, name);
        }
        if (in.followsSpace()
                && Keywords.TIGHT_FUNCTIONS.contains(name)
                && !in.dialect.has(Dialect.Mode.IGNORE_SPACE)) {
            in.bracketedOrEmpty(ExpressionParser::expression);
            throw new SqlError(
                    ErrorCode.SPACE_AFTER_FUNCTION_NAME,
                    "FUNCTION " + name
                            + " does not exist. A built-in function of that name takes no space before its bracket");
        }
        in.expect("(");
        int mark = in.nesting.enter(Nesting.CALL);
        Expression function = Keywords.AGGREGATES.contains(name) ? aggregate(in, name) : arguments(in, name);
        in.nesting.leave(Nesting.CALL, mark);
        in.expect(")");
        if (function instanceof Call call && call.arguments().size() == 1 && in.accept("within", "group")) {
            function = withinGroup(in, call);
        }
        if (in.accept("respect", "nulls") && !in.at("over")) {
            throw in.error();
        }
        if (!in.accept("over")) {
            return function;
        }
        return new Windowed(
                function, in.at("(") ? WindowParser.window(in) : new Window(in.name(), List.of(), List.of(), null));
    }

    static Call quotedOrQualified(Tokens in, @Nullable String schema, String name) {
        String lowerCase = name.toLowerCase(Locale.ROOT);
        if (schema == null
                && (Keywords.needsQuotes(lowerCase)
                        || Keywords.AGGREGATES.contains(lowerCase)
                        || OWN_SYNTAX.contains(lowerCase))) {
            throw SqlError.unsupported("calling a stored function named " + name + " without its database name");
        }
        return new Call(schema, lowerCase, in.bracketedOrEmpty(ExpressionParser::expression));
    }

    private static Expression bracketless(Tokens in, String name) {
        if (Keywords.BRACKETLESS_FUNCTIONS.contains(name)) {
            return new KeywordCall(name, List.of(name), List.of());
        }
        in.expect("value", "for");
        return sequence(in, name.equals("next") ? "nextval" : "lastval");
    }

    private static KeywordCall sequence(Tokens in, String name) {
        return new KeywordCall(name, List.of(name + "(" + Printer.print(in.tableName()) + ")"), List.of());
    }

    private static Expression arguments(Tokens in, String name) {
        return switch (name) {
            case "cast" -> {
                Expression operand = ExpressionParser.expression(in);
                yield withTail(name, List.of(operand), " " + in.expectAny("as", "at") + " " + words(in));
            }
            case "convert" -> {
                Expression operand = ExpressionParser.expression(in);
                yield in.expectAny(",", "using").equals(",")
                        ? KeywordCall.cast(operand, words(in))
                        : withTail(name, List.of(operand), " using " + words(in));
            }
            case "char", "weight_string", "json_value", "column_get" -> {
                List<Expression> arguments = in.list(ExpressionParser::expression);
                yield in.atAny("using", "as", "level", "returning", "default", "null", "error")
                        ? withTail(name, arguments, " " + words(in))
                        : new Call(null, name, arguments);
            }
            case "extract" -> withHead(in, name, ExpressionParser.unit(in) + " " + in.expectAny("from"));
            case "timestampadd", "timestampdiff" -> withHead(in, name, ExpressionParser.unit(in) + in.expectAny(","));
            case "get_format" ->
                withHead(in, name, in.expectAny("date", "time", "datetime", "timestamp") + in.expectAny(","));
            case "position" -> {
                Expression needle = ExpressionParser.expression(in, Precedence.BIT_OR);
                in.expect("in");
                yield new KeywordCall(
                        name, List.of("position(", " in ", ")"), List.of(needle, ExpressionParser.expression(in)));
            }
            case "trim" -> trim(in);
            case "substring", "substr", "mid" -> substring(in, name);
            case "date_add", "date_sub", "adddate", "subdate" -> {
                Expression date = ExpressionParser.expression(in);
                in.expect(",");
                yield Call.of(
                        name,
                        date,
                        in.at("interval")
                                ? ExpressionParser.interval(in, Precedence.ASSIGN)
                                : ExpressionParser.expression(in));
            }
            case "nextval", "lastval" -> in.dialect.isMariaDb() ? sequence(in, name) : plain(in, name);
            case "values", "default" -> Call.of(name, PrimaryParser.column(in));
            case "value" -> in.inOnDuplicate ? Call.of("values", PrimaryParser.column(in)) : plain(in, name);
            case "any", "some" -> throw in.error();
            default -> plain(in, name);
        };
    }

    private static Call plain(Tokens in, String name) {
        return new Call(null, name, in.at(")") ? List.of() : in.list(ExpressionParser::expression));
    }

    private static Aggregate aggregate(Tokens in, String name) {
        boolean distinct = DISTINCT_AGGREGATES.contains(name) && in.acceptAny("distinct", "distinctrow");
        if (!distinct) {
            in.accept("all");
            if (name.equals("count") && in.accept("*")) {
                return Aggregate.of(name);
            }
        }
        boolean concatenates = name.equals("group_concat");
        boolean takesList = concatenates || name.equals("json_objectagg") || (distinct && name.equals("count"));
        List<Expression> arguments =
                takesList ? in.list(ExpressionParser::expression) : List.of(ExpressionParser.expression(in));
        if (!concatenates && !name.equals("json_arrayagg")) {
            return new Aggregate(name, distinct, arguments, List.of(), null, null);
        }
        List<OrderItem> order = SelectParser.orderBy(in);
        Literal separator = concatenates && in.accept("separator") ? PrimaryParser.text(in, null) : null;
        return new Aggregate(
                name, distinct, arguments, order, separator, in.dialect.isMariaDb() ? SelectParser.limit(in) : null);
    }

    private static Expression trim(Tokens in) {
        String side = in.atAny("leading", "trailing", "both") ? in.take().key() + " " : "";
        if (!side.isEmpty() && in.accept("from")) {
            return new KeywordCall(
                    "trim", List.of("trim(" + side + "from ", ")"), List.of(ExpressionParser.expression(in)));
        }
        Expression first = ExpressionParser.expression(in);
        if (side.isEmpty() && !in.at("from")) {
            return Call.of("trim", first);
        }
        in.expect("from");
        return new KeywordCall(
                "trim", List.of("trim(" + side, " from ", ")"), List.of(first, ExpressionParser.expression(in)));
    }

    /** The FROM and FOR form means the same as the one with commas. */
    private static Call substring(Tokens in, String name) {
        Expression text = ExpressionParser.expression(in);
        String beforeLength = in.expectAny(",", "from").equals(",") ? "," : "for";
        Expression start = ExpressionParser.expression(in);
        return in.accept(beforeLength)
                ? Call.of(name, text, start, ExpressionParser.expression(in))
                : Call.of(name, text, start);
    }

    private static KeywordCall match(Tokens in) {
        List<Expression> arguments =
                new ArrayList<>(in.at("(") ? in.bracketed(PrimaryParser::column) : in.list(PrimaryParser::column));
        List<String> pieces = pieces("match(", arguments.size(), ") against (");
        in.expect("against", "(");
        arguments.add(ExpressionParser.expression(in, Precedence.BIT_OR));
        pieces.add(in.atAny("in", "with") ? " " + words(in) + ")" : ")");
        in.expect(")");
        return new KeywordCall("match", pieces, arguments);
    }

    private static KeywordCall withinGroup(Tokens in, Call call) {
        in.expect("(");
        in.expect("order", "by");
        OrderItem key = SelectParser.orderItem(in);
        in.expect(")");
        return new KeywordCall(
                call.name(),
                List.of(call.name() + "(", ") within group (order by ", key.descending() ? " desc)" : ")"),
                List.of(call.arguments().getFirst(), key.expression()));
    }

    private static KeywordCall withHead(Tokens in, String name, String head) {
        List<Expression> arguments = in.list(ExpressionParser::expression);
        return new KeywordCall(name, pieces(name + "(" + head + " ", arguments.size(), ")"), arguments);
    }

    private static KeywordCall withTail(String name, List<Expression> arguments, String tail) {
        return new KeywordCall(name, pieces(name + "(", arguments.size(), tail + ")"), arguments);
    }

    private static List<String> pieces(String first, int arguments, String last) {
        List<String> pieces = new ArrayList<>(Collections.nCopies(arguments - 1, ", "));
        pieces.addFirst(first);
        pieces.add(last);
        return pieces;
    }

    /** Everything up to the call's closing bracket, such as a type, in one spelling. The server checks it. */
    private static String words(Tokens in) {
        if (!in.at(Token.Kind.WORD) && !in.at(Token.Kind.NAME) && !in.at(Token.Kind.STRING)) {
            throw in.error();
        }
        StringBuilder text = new StringBuilder();
        int open = 0;
        boolean spaced = false;
        while (open > 0 || !in.at(")")) {
            if (in.atEnd()
                    || in.atAny("?", "select", "@@", ".")
                    || in.at(Token.Kind.USER_VARIABLE)
                    || (open == 0 && in.at(","))) {
                throw in.error();
            }
            open += in.at("(") ? 1 : in.at(")") ? -1 : 0;
            text.append(spaced && !in.atAny("(", ")", ",") ? " " : "");
            spaced = !in.atAny("(", ",");
            Token token = in.take();
            text.append(token.kind() == Token.Kind.WORD ? token.key() : in.text(token));
        }
        return text.toString();
    }
}
