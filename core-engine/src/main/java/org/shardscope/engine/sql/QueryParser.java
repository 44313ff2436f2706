package org.shardscope.engine.sql;

import java.util.ArrayList;
import java.util.List;
import org.shardscope.engine.sql.Query.Cte;
import org.shardscope.engine.sql.Query.Ordered;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Query.SetOperation;
import org.shardscope.engine.sql.Query.Values;
import org.shardscope.engine.sql.Query.With;
import org.shardscope.engine.sql.SelectItem.Star;
import org.shardscope.engine.sql.Statement.Ctes;
import org.shardscope.engine.sql.TableExpression.Table;
import org.shardscope.engine.value.SqlError;

/** Reads what stands around selects: WITH, set operations, brackets, and the clauses that end a query. */
final class QueryParser {
    private QueryParser() {}

    /** Whether a query starts here with a word, not with a bracket. */
    static boolean atQuery(Tokens in) {
        return switch (in.key()) {
            case "select", "with" -> true;
            case "table" -> !in.dialect.isMariaDb();
            case "values" -> in.dialect.isMariaDb() ? !in.inOnDuplicate : in.at("values", "row");
            default -> false;
        };
    }

    static boolean atContinuation(Tokens in) {
        return in.atAny("union", "except", "intersect", "order", "limit");
    }

    static Query bracketed(Tokens in) {
        in.expect("(");
        Query query = query(in);
        in.expect(")");
        return query;
    }

    /** A query inside another statement, where INTO cannot stand. */
    static Query query(Tokens in) {
        Token first = in.peek();
        Query query = statement(in, ctes(in));
        if (hasInto(query)) {
            throw in.errorAt(first);
        }
        return query;
    }

    static Query statement(Tokens in, Ctes with) {
        int mark = in.nesting.enter(Nesting.QUERY);
        boolean bracketed = in.at("(");
        Query body = rest(in, operand(in), bracketed);
        in.nesting.leave(Nesting.QUERY, mark);
        return with.list().isEmpty() ? body : new With(with.recursive(), with.list(), body);
    }

    /** Goes on with a query whose first operand, in brackets, has been read. */
    static Query continueFrom(Tokens in, Query first) {
        Token next = in.peek();
        Query query = rest(in, first, true);
        if (hasInto(query)) {
            throw in.errorAt(next);
        }
        return query;
    }

    static Ctes ctes(Tokens in) {
        if (!in.accept("with")) {
            return Ctes.NONE;
        }
        int mark = in.nesting.enter(Nesting.QUERY);
        Ctes ctes = new Ctes(in.accept("recursive"), in.list(QueryParser::cte));
        in.nesting.leave(Nesting.QUERY, mark);
        return ctes;
    }

    /** The rows after VALUES. */
    static Values rows(Tokens in) {
        boolean rowKeyword = in.at("row");
        List<List<Expression>> rows = new ArrayList<>();
        do {
            if (rowKeyword) {
                in.expect("row");
            }
            in.expect("(");
            rows.add(in.at(")") ? List.of() : List.copyOf(in.list(ExpressionParser::valueOrDefault)));
            in.expect(")");
        } while (in.accept(","));
        return new Values(rows, rowKeyword);
    }

    private static Cte cte(Tokens in) {
        String name = in.name();
        List<String> columns = in.optionalNames();
        in.expect("as");
        return new Cte(name, columns, bracketed(in));
    }

    private static Query operand(Tokens in) {
        if (in.at("(")) {
            return bracketed(in);
        }
        if (!atQuery(in)) {
            throw in.error();
        }
        if (in.accept("table")) {
            return Select.of(List.of(new Star(null)), List.of(Table.of(in.tableName(), null)));
        }
        return in.accept("values") ? rows(in) : SelectParser.select(in);
    }

    private static Query rest(Tokens in, Query first, boolean bracketed) {
        boolean combined = in.atAny("union", "except", "intersect");
        Query query = intersections(in, first);
        while (in.atAny("union", "except")) {
            SetOperation.Kind kind =
                    in.take().key().equals("union") ? SetOperation.Kind.UNION : SetOperation.Kind.EXCEPT;
            boolean all = all(in);
            int mark = in.nesting.enter(Nesting.EXPRESSION);
            Query right = intersections(in, operand(in));
            in.nesting.leave(Nesting.EXPRESSION, mark);
            query = combine(in, new SetOperation(kind, all, query, right, List.of(), null));
        }
        query = ordered(in, query, bracketed && !combined);
        query = into(in, query);
        String lock = SelectParser.lock(in);
        return into(in, lock == null ? query : locked(query, lock));
    }

    private static Query intersections(Tokens in, Query first) {
        Query query = first;
        while (in.accept("intersect")) {
            query = combine(
                    in, new SetOperation(SetOperation.Kind.INTERSECT, all(in), query, operand(in), List.of(), null));
        }
        return query;
    }

    private static boolean all(Tokens in) {
        return !in.accept("distinct") && in.accept("all");
    }

    private static Query combine(Tokens in, SetOperation operation) {
        in.nesting.link(Nesting.LINK);
        if (hasInto(operation.left()) || hasInto(operation.right())) {
            throw SqlError.unsupported("INTO in a UNION, INTERSECT or EXCEPT");
        }
        return operation;
    }

    /** Clauses outside brackets join the query inside wherever the server would join them. */
    private static Query ordered(Tokens in, Query query, boolean bracketed) {
        List<OrderItem> order = SelectParser.orderBy(in);
        Limit limit = SelectParser.limit(in);
        if (order.isEmpty() && limit == null) {
            return query;
        }
        return switch (query) {
            case Select select when select.limit() == null && order.isEmpty() -> select.withLimit(limit);
            case Select select
            when !bracketed
                    || (in.dialect.isMariaDb()
                            && select.limit() == null
                            && select.orderBy().isEmpty()) ->
                select.withOrderBy(order).withLimit(limit);
            case SetOperation set
            when set.limit() == null && (order.isEmpty() || set.orderBy().isEmpty()) ->
                set.withOrder(order.isEmpty() ? set.orderBy() : order, limit);
            default -> new Ordered(query, order, limit);
        };
    }

    /** A lock after a set operation belongs to its last select. */
    private static Query locked(Query query, String lock) {
        return switch (query) {
            case Select select -> select.withLock(lock);
            case SetOperation set ->
                new SetOperation(
                        set.kind(), set.all(), set.left(), locked(set.right(), lock), set.orderBy(), set.limit());
            case With with -> new With(with.recursive(), with.ctes(), locked(with.body(), lock));
            case Ordered ordered -> new Ordered(locked(ordered.query(), lock), ordered.orderBy(), ordered.limit());
            case Values _ -> query;
        };
    }

    private static Query into(Tokens in, Query query) {
        if (!in.at("into") || hasInto(query)) {
            return query;
        }
        if (!(query instanceof Select select)) {
            throw SqlError.unsupported("INTO after anything but a single SELECT");
        }
        return select.withInto(SelectParser.into(in));
    }

    private static boolean hasInto(Query query) {
        return (query instanceof With with ? with.body() : query) instanceof Select select && select.into() != null;
    }
}
