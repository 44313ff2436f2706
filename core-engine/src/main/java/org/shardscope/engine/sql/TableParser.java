package org.shardscope.engine.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.TableExpression.Derived;
import org.shardscope.engine.sql.TableExpression.Join;
import org.shardscope.engine.sql.TableExpression.JsonTable;
import org.shardscope.engine.sql.TableExpression.Table;
import org.shardscope.engine.sql.TableExpression.TableList;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** Reads FROM clauses. */
final class TableParser {
    private TableParser() {}

    static List<TableExpression> tables(Tokens in) {
        return in.list(TableParser::reference);
    }

    static List<String> partitions(Tokens in) {
        return in.accept("partition") ? in.bracketed(Tokens::name) : List.of();
    }

    static @Nullable String alias(Tokens in) {
        return in.accept("as") || (in.atName() && !in.at("window")) ? in.name() : null;
    }

    private static TableExpression reference(Tokens in) {
        int mark = in.nesting.enter(Nesting.EXPRESSION);
        TableExpression table = joins(in, factor(in));
        in.nesting.leave(Nesting.EXPRESSION, mark);
        return table;
    }

    private static TableExpression joins(Tokens in, TableExpression first) {
        TableExpression left = first;
        while (in.atAny("join", "inner", "cross", "straight_join", "left", "right", "natural")) {
            in.nesting.link(Nesting.JOIN);
            left = join(in, left);
        }
        return left;
    }

    /** Each ON belongs to the nearest join that lacks one: {@code a JOIN b JOIN c ON x ON y} nests to the right. */
    private static TableExpression join(Tokens in, TableExpression left) {
        boolean natural = in.accept("natural");
        Join.Kind kind = kind(in);
        int mark = in.nesting.enter(Nesting.EXPRESSION);
        TableExpression first = factor(in);
        TableExpression right = natural ? first : joins(in, first);
        in.nesting.leave(Nesting.EXPRESSION, mark);
        if (natural) {
            return new Join(kind, true, left, right, null, List.of());
        }
        if (!(in.at("on", "duplicate") && in.peek(2).key().equals("key")) && in.accept("on")) {
            return Join.of(kind, left, right, ExpressionParser.expression(in));
        }
        if (in.accept("using")) {
            return new Join(kind, false, left, right, null, in.bracketed(Tokens::name));
        }
        if (kind == Join.Kind.LEFT || kind == Join.Kind.RIGHT) {
            throw in.error();
        }
        return replaceLeftmost(right, leftDepth(right) - leftDepth(first), Join.of(kind, left, first, null));
    }

    private static int leftDepth(TableExpression table) {
        return table instanceof Join join ? 1 + leftDepth(join.left()) : 0;
    }

    /** A join with no condition takes only the next table, and the joins read after it go on top. */
    private static TableExpression replaceLeftmost(TableExpression table, int depth, Join replacement) {
        if (depth == 0 || !(table instanceof Join join)) {
            return replacement;
        }
        return new Join(
                join.kind(),
                join.natural(),
                replaceLeftmost(join.left(), depth - 1, replacement),
                join.right(),
                join.on(),
                join.using());
    }

    private static Join.Kind kind(Tokens in) {
        if (in.accept("straight_join")) {
            return Join.Kind.STRAIGHT;
        }
        Join.Kind kind = in.accept("left") ? Join.Kind.LEFT : in.accept("right") ? Join.Kind.RIGHT : Join.Kind.INNER;
        if (kind == Join.Kind.INNER) {
            in.acceptAny("inner", "cross");
        } else {
            in.accept("outer");
        }
        in.expect("join");
        return kind;
    }

    private static TableExpression factor(Tokens in) {
        if (in.at("(")) {
            return asTable(in, brackets(in));
        }
        if (!in.dialect.isMariaDb() && in.accept("lateral")) {
            return derived(in, QueryParser.bracketed(in), true);
        }
        if (in.accept("json_table", "(")) {
            return jsonTable(in);
        }
        if (in.accept("{", "oj")) {
            TableExpression table = reference(in);
            in.expect("}");
            return table;
        }
        TableName name = in.tableName();
        List<String> partitions = partitions(in);
        if (in.at("for", "system_time")) {
            throw SqlError.unsupported("FOR SYSTEM_TIME");
        }
        return new Table(name, alias(in), partitions, indexHints(in));
    }

    /** A query or tables. Which it is may show only late: {@code ((SELECT 1) a JOIN b)}. */
    private static Node brackets(Tokens in) {
        int mark = in.nesting.enter(Nesting.QUERY);
        in.expect("(");
        Node contents = QueryParser.atQuery(in) ? null : in.at("(") ? brackets(in) : factor(in);
        if (contents instanceof Query query && (in.at(")") || QueryParser.atContinuation(in))) {
            contents = QueryParser.continueFrom(in, query);
        } else if (contents != null) {
            List<TableExpression> tables = new ArrayList<>(List.of(joins(in, asTable(in, contents))));
            while (in.accept(",")) {
                tables.add(reference(in));
            }
            contents = tables.size() == 1 ? tables.getFirst() : new TableList(tables);
        }
        in.nesting.leave(Nesting.QUERY, mark);
        Node result = contents != null ? contents : QueryParser.query(in);
        in.expect(")");
        return result;
    }

    private static TableExpression asTable(Tokens in, Node contents) {
        return contents instanceof Query query ? derived(in, query, false) : (TableExpression) contents;
    }

    private static Derived derived(Tokens in, Query query, boolean lateral) {
        return new Derived(query, requiredAlias(in), in.optionalNames(), lateral);
    }

    private static String requiredAlias(Tokens in) {
        String alias = alias(in);
        if (alias == null) {
            throw in.dialect.isMariaDb()
                    ? in.error()
                    : new SqlError(ErrorCode.DERIVED_TABLE_NEEDS_ALIAS, "Every derived table must have its own alias");
        }
        return alias;
    }

    private static @Nullable String indexHints(Tokens in) {
        if (!in.atAny("use", "ignore", "force")) {
            return null;
        }
        StringJoiner hints = new StringJoiner(" ");
        while (in.atAny("use", "ignore", "force")) {
            String verb = in.take().key();
            if (in.accept("vindex")) {
                // Vitess's routing hint cannot change a result, and no server would read it.
                in.bracketed(Tokens::name);
                continue;
            }
            hints.add(verb).add(in.expectAny("index", "key"));
            if (in.accept("for")) {
                hints.add("for")
                        .add(in.accept("join") ? "join" : in.expectAny("order", "group") + " " + in.expectAny("by"));
            }
            List<String> names = in.bracketedOrEmpty(
                    tokens -> tokens.accept("primary") ? "primary" : Printer.identifier(tokens.name()));
            hints.add("(" + String.join(", ", names) + ")");
        }
        return hints.length() == 0 ? null : hints.toString();
    }

    private static JsonTable jsonTable(Tokens in) {
        Expression document = ExpressionParser.expression(in);
        in.expect(",");
        Token first = in.peek();
        while (!in.at("columns")) {
            in.skip();
        }
        List<String> columns = jsonColumns(in);
        String definition = in.textFrom(first);
        in.expect(")");
        return new JsonTable(document, definition, columns, requiredAlias(in));
    }

    private static List<String> jsonColumns(Tokens in) {
        int mark = in.nesting.enter(Nesting.QUERY);
        List<String> names = new ArrayList<>();
        in.expect("columns", "(");
        do {
            if (in.accept("nested", "path") || (in.peek(1).kind() == Token.Kind.STRING && in.accept("nested"))) {
                in.expect(Token.Kind.STRING);
                names.addAll(jsonColumns(in));
            } else {
                names.add(in.name());
                in.skipItem();
            }
        } while (in.accept(","));
        in.expect(")");
        in.nesting.leave(Nesting.QUERY, mark);
        return names;
    }
}
