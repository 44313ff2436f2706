package org.shardscope.engine.sql;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Expression.Call;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Parameter;
import org.shardscope.engine.sql.Query.Into;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.SelectItem.Item;
import org.shardscope.engine.sql.SelectItem.Star;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** Reads one SELECT up to its ORDER BY, and the clauses that other statements share with it. */
final class SelectParser {
    private static final Set<String> OPTIONS = Keywords.words(
            "all distinct distinctrow high_priority straight_join sql_small_result sql_big_result sql_buffer_result sql_cache sql_no_cache sql_calc_found_rows");
    private static final BigInteger MAX_ROWS = BigInteger.TWO.pow(64).subtract(BigInteger.ONE);

    private SelectParser() {}

    static Select select(Tokens in) {
        in.expect("select");
        List<String> comments = in.peek().comments();
        List<String> options = new ArrayList<>();
        while (OPTIONS.contains(in.key())) {
            options.add(in.take().key());
        }
        boolean distinct = options.removeAll(List.of("distinct", "distinctrow"));
        if (options.removeAll(List.of("all")) && distinct) {
            throw new SqlError(ErrorCode.WRONG_USAGE, "Incorrect usage of ALL and DISTINCT");
        }
        List<SelectItem> items = items(in);
        Into into = in.at("into") ? into(in) : null;
        List<TableExpression> from = in.accept("from") && !in.accept("dual") ? TableParser.tables(in) : List.of();
        Expression where = where(in);
        List<OrderItem> groups = in.accept("group", "by") ? in.list(SelectParser::groupItem) : List.of();
        List<Expression> groupBy = groups.stream().map(OrderItem::expression).toList();
        boolean rollup = !groups.isEmpty() && in.accept("with", "rollup");
        if (!in.dialect.isMariaDb()
                && groupBy.size() == 1
                && groupBy.getFirst() instanceof Call call
                && call.schema() == null
                && call.name().equals("rollup")
                && !call.arguments().isEmpty()) {
            groupBy = call.arguments();
            rollup = true;
        }
        // MariaDB's GROUP BY a DESC sorts, unless an ORDER BY follows.
        boolean sorts = groups.stream().anyMatch(OrderItem::descending);
        if (sorts
                && (rollup
                        || groupBy.stream()
                                .anyMatch(key ->
                                        !Rewriter.find(key, Parameter.class).isEmpty()))) {
            throw SqlError.unsupported("GROUP BY ... DESC with ROLLUP or with a parameter");
        }
        Expression having = in.accept("having") ? ExpressionParser.expression(in) : null;
        List<Window.Named> windows = in.accept("window") ? in.list(WindowParser::named) : List.of();
        return new Select(
                comments,
                distinct,
                options,
                items,
                from,
                where,
                groupBy,
                rollup,
                having,
                windows,
                sorts ? groups : List.of(),
                null,
                null,
                into);
    }

    static List<SelectItem> items(Tokens in) {
        List<SelectItem> items = new ArrayList<>();
        items.add(in.accept("*") ? new Star(null) : item(in));
        while (in.accept(",")) {
            items.add(item(in));
        }
        return items;
    }

    static @Nullable Expression where(Tokens in) {
        return in.accept("where") ? ExpressionParser.expression(in) : null;
    }

    static List<OrderItem> orderBy(Tokens in) {
        return in.accept("order", "by") ? in.list(SelectParser::orderItem) : List.of();
    }

    static OrderItem orderItem(Tokens in) {
        return new OrderItem(key(in), !in.accept("asc") && in.accept("desc"));
    }

    static @Nullable Limit limit(Tokens in) {
        if (!in.accept("limit")) {
            return in.dialect.isMariaDb() && in.atAny("offset", "fetch") ? fetch(in) : null;
        }
        Expression first = rowCount(in);
        if (in.accept(",")) {
            return new Limit(first, rowCount(in));
        }
        return new Limit(in.accept("offset") ? rowCount(in) : null, first);
    }

    static Expression rowCount(Tokens in) {
        if (in.at("?") || in.at(Token.Kind.ARGUMENT)) {
            return PrimaryParser.primary(in);
        }
        Token count = in.expect(Token.Kind.INTEGER);
        String digits = count.value();
        if (digits.length() > 80 || new BigInteger(digits).compareTo(MAX_ROWS) > 0) {
            throw in.errorAt(count);
        }
        return Literal.number(Literal.Kind.INTEGER, digits);
    }

    static @Nullable String lock(Tokens in) {
        if (!in.atAny("for", "lock")) {
            return null;
        }
        StringJoiner clause = new StringJoiner(" ");
        do {
            if (in.accept("lock")) {
                in.expect("in");
                in.expect("share", "mode");
                clause.add("lock in share mode");
            } else {
                clause.add(in.take().key()).add(in.expectAny("update", "share"));
            }
            if (in.accept("of")) {
                clause.add("of").add(String.join(", ", in.list(tokens -> Printer.print(tokens.tableName()))));
            }
            if (in.accept("nowait")) {
                clause.add("nowait");
            } else if (in.accept("skip", "locked")) {
                clause.add("skip locked");
            } else if (in.accept("wait")) {
                clause.add("wait").add(in.expect(Token.Kind.INTEGER).value());
            }
        } while (in.at("for"));
        return clause.toString();
    }

    static Into into(Tokens in) {
        in.expect("into");
        if (!in.atAny("outfile", "dumpfile")) {
            return new Into(
                    in.list(tokens -> tokens.expect(Token.Kind.USER_VARIABLE).value()), null);
        }
        Token first = in.take();
        in.expect(Token.Kind.STRING);
        while (!in.atEnd() && !in.atAny("from", "for", "lock", "where", "union", "order", "limit", ")")) {
            in.skip();
        }
        return new Into(List.of(), in.textFrom(first));
    }

    /** A number bound to {@code ORDER BY ?} is a position to MariaDB but a constant to MySQL, and must stay one. */
    private static Expression key(Tokens in) {
        Expression key = ExpressionParser.expression(in);
        return key instanceof Parameter && !in.dialect.isMariaDb() ? Call.of("coalesce", key) : key;
    }

    private static OrderItem groupItem(Tokens in) {
        return in.dialect.isMariaDb() ? orderItem(in) : new OrderItem(key(in), false);
    }

    private static Limit fetch(Tokens in) {
        Expression offset = null;
        if (in.accept("offset")) {
            offset = rowCount(in);
            in.expectAny("row", "rows");
        }
        if (!in.accept("fetch")) {
            return new Limit(offset, Literal.of(MAX_ROWS));
        }
        in.expectAny("first", "next");
        Expression count = in.atAny("row", "rows") ? Literal.of(1) : rowCount(in);
        in.expectAny("row", "rows");
        if (in.at("with", "ties")) {
            throw SqlError.unsupported("FETCH ... WITH TIES");
        }
        in.expect("only");
        return new Limit(offset, count);
    }

    private static SelectItem item(Tokens in) {
        if (atQualifiedStar(in)) {
            String first = in.name();
            in.expect(".");
            TableName table = in.at("*") ? TableName.of(first) : new TableName(first, in.name());
            in.accept(".");
            in.expect("*");
            return new Star(table);
        }
        Token first = in.peek();
        Expression expression = ExpressionParser.expression(in);
        String source = in.textFrom(first);
        if (in.accept("as") || in.atName() || in.at(Token.Kind.STRING)) {
            return new Item(expression, ColumnNames.trimStart(in.nameOrString()), source);
        }
        return ColumnNames.unaliased(expression, source, in.dialect);
    }

    private static boolean atQualifiedStar(Tokens in) {
        return in.peek(1).key().equals(".")
                && (in.peek(2).key().equals("*")
                        || (in.peek(3).key().equals(".") && in.peek(4).key().equals("*")));
    }
}
