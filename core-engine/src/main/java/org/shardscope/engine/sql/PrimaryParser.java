package org.shardscope.engine.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Expression.Argument;
import org.shardscope.engine.sql.Expression.Assign;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Case;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Exists;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Parameter;
import org.shardscope.engine.sql.Expression.Subquery;
import org.shardscope.engine.sql.Expression.SystemVariable;
import org.shardscope.engine.sql.Expression.Tuple;
import org.shardscope.engine.sql.Expression.UserVariable;

/** Reads the operands of expressions: literals, names, variables, brackets and CASE. */
final class PrimaryParser {
    private PrimaryParser() {}

    static Expression primary(Tokens in) {
        return switch (in.peek().kind()) {
            case INTEGER -> Literal.number(Literal.Kind.INTEGER, in.take().value());
            case DECIMAL -> Literal.number(Literal.Kind.DECIMAL, in.take().value());
            case FLOAT -> Literal.number(Literal.Kind.FLOAT, in.take().value());
            case STRING, HEX, BIT -> text(in, null);
            case NATIONAL_STRING -> strings(in, "", "utf8mb3");
            case ARGUMENT -> new Argument(in.take().value());
            case USER_VARIABLE -> {
                String name = in.take().value();
                yield in.accept(":=") ? new Assign(name, ExpressionParser.expression(in)) : new UserVariable(name);
            }
            case WORD -> word(in);
            case NAME -> named(in);
            case SYMBOL, END -> symbol(in);
        };
    }

    /** A string, hex or bit literal. */
    static Literal text(Tokens in, @Nullable String introducer) {
        String prefix = introducer == null ? "" : "_" + introducer + " ";
        if (in.at(Token.Kind.STRING)) {
            return strings(in, prefix, introducer);
        }
        Literal.Kind kind = in.at(Token.Kind.HEX) ? Literal.Kind.HEX : Literal.Kind.BIT;
        Token digits = in.expect(kind == Literal.Kind.HEX ? Token.Kind.HEX : Token.Kind.BIT);
        return new Literal(kind, prefix + in.text(digits), digits.value(), introducer);
    }

    /** Expressions or one subquery between brackets. Which it is may show only late: {@code ((SELECT 1) UNION ...)}. */
    static List<Expression> bracketContents(Tokens in) {
        in.expect("(");
        List<Expression> values;
        if (QueryParser.atQuery(in)) {
            values = List.of(new Subquery(QueryParser.query(in)));
        } else {
            values = in.list(ExpressionParser::expression);
            if (values.size() == 1
                    && values.getFirst() instanceof Subquery(Query first)
                    && QueryParser.atContinuation(in)) {
                values = List.of(new Subquery(QueryParser.continueFrom(in, first)));
            }
        }
        in.expect(")");
        return values;
    }

    static Column column(Tokens in) {
        String first = in.name();
        if (!in.accept(".")) {
            return Column.of(first);
        }
        String second = in.name();
        return in.accept(".") ? new Column(first, second, in.name()) : Column.of(first, second);
    }

    static SystemVariable systemVariable(Tokens in) {
        in.expect("@@");
        if (in.followsSpace()) {
            throw in.error();
        }
        SystemVariable.Scope scope = scope(in.peek().value());
        if (scope == SystemVariable.Scope.UNSPECIFIED || !in.peek(1).key().equals(".")) {
            return new SystemVariable(SystemVariable.Scope.UNSPECIFIED, variableName(in));
        }
        in.take();
        in.take();
        return new SystemVariable(scope, variableName(in));
    }

    static SystemVariable.Scope scope(String word) {
        return switch (word.toLowerCase(Locale.ROOT)) {
            case "session", "local" -> SystemVariable.Scope.SESSION;
            case "global" -> SystemVariable.Scope.GLOBAL;
            case "persist" -> SystemVariable.Scope.PERSIST;
            case "persist_only" -> SystemVariable.Scope.PERSIST_ONLY;
            default -> SystemVariable.Scope.UNSPECIFIED;
        };
    }

    static String variableName(Tokens in) {
        String name = in.name();
        return (in.accept(".") ? name + "." + in.name() : name).toLowerCase(Locale.ROOT);
    }

    private static Literal strings(Tokens in, String prefix, @Nullable String introducer) {
        Token first = in.take();
        String sql = prefix.isEmpty() ? in.text(first) : prefix + in.text(first);
        if (!in.at(Token.Kind.STRING)) {
            return new Literal(Literal.Kind.STRING, sql, first.value(), introducer);
        }
        StringBuilder joinedSql = new StringBuilder(sql);
        StringBuilder joinedValue = new StringBuilder(first.value());
        while (in.at(Token.Kind.STRING)) {
            joinedSql.append(' ').append(in.text(in.peek()));
            joinedValue.append(in.take().value());
        }
        return new Literal(Literal.Kind.STRING, joinedSql.toString(), joinedValue.toString(), introducer);
    }

    private static Expression symbol(Tokens in) {
        if (in.at("(")) {
            List<Expression> values = bracketContents(in);
            return values.size() == 1 ? values.getFirst() : new Tuple(values);
        }
        if (in.accept("?")) {
            return new Parameter(in.nextParameter());
        }
        return in.at("{") ? odbcEscape(in) : systemVariable(in);
    }

    private static Expression odbcEscape(Tokens in) {
        in.expect("{");
        String type = in.name().toLowerCase(Locale.ROOT);
        Expression inner = ExpressionParser.expression(in);
        in.expect("}");
        if (!(inner instanceof Literal literal) || literal.kind() != Literal.Kind.STRING) {
            return inner;
        }
        return switch (type) {
            case "d" -> Literal.temporal(Literal.Kind.DATE, literal.value());
            case "t" -> Literal.temporal(Literal.Kind.TIME, literal.value());
            case "ts" -> Literal.temporal(Literal.Kind.TIMESTAMP, literal.value());
            default -> inner;
        };
    }

    private static Expression word(Tokens in) {
        String word = in.key();
        if (in.accept("null")) {
            return Literal.NULL;
        }
        if (in.accept("true") || in.accept("false")) {
            return word.equals("true") ? Literal.TRUE : Literal.FALSE;
        }
        if (in.accept("case")) {
            return caseBody(in);
        }
        if (in.accept("exists")) {
            return new Exists(QueryParser.bracketed(in));
        }
        if (in.at("row", "(")) {
            Token row = in.take();
            List<Expression> values = in.bracketed(ExpressionParser::expression);
            if (values.size() < 2) {
                throw in.errorAt(row);
            }
            return new Tuple(values);
        }
        if (Keywords.isIntroducer(word)) {
            in.take();
            return text(in, word.substring(1));
        }
        if (in.peek(1).kind() == Token.Kind.STRING && in.acceptAny("date", "time", "timestamp")) {
            return Literal.temporal(
                    Literal.Kind.valueOf(word.toUpperCase(Locale.ROOT)),
                    in.take().value());
        }
        return FunctionParser.atFunction(in) ? FunctionParser.function(in) : named(in);
    }

    private static Expression named(Tokens in) {
        Column column = column(in);
        if (in.at("(") && column.schema() == null) {
            return FunctionParser.quotedOrQualified(in, column.table(), column.name());
        }
        if (!in.dialect.isMariaDb() && (in.at("->") || in.at("->>"))) {
            Operator operator = in.take().key().equals("->") ? Operator.JSON_EXTRACT : Operator.JSON_UNQUOTE_EXTRACT;
            Token path = in.expect(Token.Kind.STRING);
            return new Binary(operator, column, new Literal(Literal.Kind.STRING, in.text(path), path.value(), null));
        }
        return column;
    }

    private static Case caseBody(Tokens in) {
        Expression operand = in.at("when") ? null : ExpressionParser.expression(in);
        List<Case.When> whens = new ArrayList<>();
        do {
            in.expect("when");
            Expression condition = ExpressionParser.expression(in);
            in.expect("then");
            whens.add(new Case.When(condition, ExpressionParser.expression(in)));
        } while (in.at("when"));
        Expression otherwise = in.accept("else") ? ExpressionParser.expression(in) : null;
        in.expect("end");
        return new Case(operand, whens, otherwise);
    }
}
