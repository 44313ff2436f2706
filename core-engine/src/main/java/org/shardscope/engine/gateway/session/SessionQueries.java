package org.shardscope.engine.gateway.session;

import com.google.common.base.Suppliers;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.gateway.session.cache.ParsedStatement;
import org.shardscope.engine.gateway.session.cache.StatementFacts;
import org.shardscope.engine.gateway.session.charset.ValuesAsSql;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Limit;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.SelectItem;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Ok;
import org.shardscope.engine.wire.Reply;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/** What a query does to its session, or takes from it: INTO, {@code @v := column}, sql_select_limit and FOUND_ROWS(). */
final class SessionQueries {
    private static final String COUNT_ALL = "sql_calc_found_rows";

    private final SessionState session;
    private final DataStatements data;

    SessionQueries(SessionState session, DataStatements data) {
        this.session = session;
        this.data = data;
    }

    Reply run(Query query, @Nullable ParsedStatement text) {
        Select last = lastSelect(query);
        return last != null && last.into() != null ? into(query, last, last.into()) : select(query, text);
    }

    /** Makes the rows of a SHOW statement those that FOUND_ROWS() counts. */
    Reply counted(Reply reply) {
        return reply instanceof RowStream rows ? new Window(rows, 0, Long.MAX_VALUE, _ -> {}, null) : reply;
    }

    private RowStream select(Query query, @Nullable ParsedStatement text) {
        long selectLimit = GatewayVariables.number("sql_select_limit", session, Long.MAX_VALUE);
        if (selectLimit < Long.MAX_VALUE && limitOf(query) == null) {
            return select(withLimit(query, Limit.of(selectLimit)), null);
        }
        Select first = query.firstSelect();
        if (first != null && first.options().contains(COUNT_ALL)) {
            return countingAll(query, first);
        }
        if (query instanceof Select select
                && !select.from().isEmpty()
                && select.items().stream().anyMatch(SessionQueries::assigns)) {
            return assigning(select);
        }
        return new Window(rows(query, text), 0, Long.MAX_VALUE, _ -> {}, query);
    }

    /**
     * FOUND_ROWS() counts the rows that an offset skipped too. Where the result does not tell how many those were, they
     * are counted only if the client asks.
     */
    private LongSupplier foundRows(@Nullable Query query, long sent) {
        Limit limit = query == null ? null : limitOf(query);
        if (query == null || limit == null) {
            return () -> sent;
        }
        boolean mariaDb = session.dialect.isMariaDb();
        // MariaDB reports the size of the temporary table in which it sorts a union.
        if (mariaDb
                && query instanceof Query.SetOperation union
                && !union.orderBy().isEmpty()) {
            return countedLater(withLimit(query, null));
        }
        long offset = limit.offset() == null ? 0 : number(limit.offset());
        if (sent > 0 || offset == 0) {
            return () -> offset + sent;
        }
        return mariaDb
                        && (number(limit.count()) == 0
                                || (query instanceof Select select
                                        && select.from().isEmpty()))
                ? () -> 0
                : countedLater(withLimit(query, Limit.of(offset)));
    }

    private LongSupplier countedLater(Query query) {
        return Suppliers.memoize(() -> {
            if (new StatementFacts(query).hasSideEffects()) {
                throw SqlError.unsupported(
                        "FOUND_ROWS() for rows that were skipped by a query that changes the session");
            }
            long count = 0;
            try (RowStream rows = rows(query, null)) {
                while (rows.next() != null) {
                    count++;
                }
            }
            return count;
        })::get;
    }

    /** The one row of values that another statement needs. */
    RowStream evaluate(List<Expression> values) {
        RowStream rows = rows(Select.of(values.stream().map(SelectItem::of).toList(), List.of()), null);
        return RowStream.of(rows.columns(), rows.toList());
    }

    private RowStream rows(Query query, @Nullable ParsedStatement text) {
        return (RowStream) data.run(query, text);
    }

    private Ok into(Query query, Select holder, Query.Into into) {
        if (into.file() != null) {
            throw SqlError.unsupported("SELECT ... INTO OUTFILE or DUMPFILE");
        }
        try (RowStream rows = select(replace(query, holder, holder.withInto(null)), null)) {
            if (rows.columns().size() != into.variables().size()) {
                throw new SqlError(
                        ErrorCode.WRONG_COLUMN_COUNT, "The used SELECT statements have a different number of columns");
            }
            Row row = rows.next();
            if (row == null) {
                session.diagnostics.warn(ErrorCode.NO_DATA, "No data - zero rows fetched, selected, or processed");
                return Ok.EMPTY;
            }
            UserVariables.assign(
                    UserVariables.constants(into.variables(), row, rows.columns(), session.services.server()), session);
            if (rows.next() != null) {
                throw new SqlError(ErrorCode.TOO_MANY_ROWS, "Result consisted of more than one row");
            }
            return new Ok(1, 0, 0, "");
        }
    }

    private RowStream countingAll(Query query, Select first) {
        Query plain = replace(
                query,
                first,
                first.withOptions(first.options().stream()
                        .filter(option -> !option.equals(COUNT_ALL))
                        .toList()));
        Limit limit = limitOf(plain);
        return new Window(
                rows(withLimit(plain, null), null),
                limit == null || limit.offset() == null ? 0 : number(limit.offset()),
                limit == null ? Long.MAX_VALUE : number(limit.count()),
                _ -> {},
                null);
    }

    /** Variables that only receive a column keep the last row's values. Any other use is refused further on. */
    private RowStream assigning(Select select) {
        Set<String> read = Rewriter.find(select, Expression.UserVariable.class).stream()
                .map(variable -> UserVariables.sqlName(variable.name()))
                .collect(Collectors.toSet());
        boolean positionsKnown = select.items().stream().allMatch(SelectItem.Item.class::isInstance);
        Map<String, Integer> captured = new LinkedHashMap<>();
        List<SelectItem> items = new ArrayList<>();
        for (SelectItem entry : select.items()) {
            if (positionsKnown
                    && entry instanceof SelectItem.Item item
                    && item.expression() instanceof Expression.Assign assign
                    && !read.contains(UserVariables.sqlName(assign.variable()))) {
                captured.put(assign.variable(), items.size());
                items.add(item.withExpression(assign.value()));
            } else {
                items.add(entry);
            }
        }
        RowStream rows = rows(select.withItems(items), null);
        return new Window(
                rows,
                0,
                Long.MAX_VALUE,
                last -> captured.forEach((name, column) -> UserVariables.assign(
                        Map.of(
                                name,
                                ValuesAsSql.forUserVariable(
                                        last, column, rows.columns().get(column).type(), session.services.server())),
                        session)),
                select);
    }

    private static boolean assigns(SelectItem entry) {
        return entry instanceof SelectItem.Item item && item.expression() instanceof Expression.Assign;
    }

    private static long number(Expression value) {
        if (value instanceof Literal literal && literal.value().matches("\\d+")) {
            return new BigInteger(literal.value())
                    .min(BigInteger.valueOf(Long.MAX_VALUE))
                    .longValue();
        }
        throw new SqlError(ErrorCode.WRONG_ARGUMENTS, "Incorrect arguments to LIMIT");
    }

    private static Query replace(Query query, Select from, Select to) {
        return new Rewriter() {
            @Override
            public Query query(Query part) {
                return part.equals(from) ? to : super.query(part);
            }
        }.query(query);
    }

    private static @Nullable Select lastSelect(Query query) {
        return switch (query) {
            case Select select -> select;
            case Query.SetOperation operation -> lastSelect(operation.right());
            case Query.With with -> lastSelect(with.body());
            case Query.Ordered ordered -> lastSelect(ordered.query());
            case Query.Values _ -> null;
        };
    }

    private static @Nullable Limit limitOf(Query query) {
        return switch (query) {
            case Select select -> select.limit();
            case Query.SetOperation operation -> operation.limit();
            case Query.With with -> limitOf(with.body());
            case Query.Ordered ordered -> ordered.limit();
            case Query.Values _ -> null;
        };
    }

    static Query withLimit(Query query, @Nullable Limit limit) {
        return switch (query) {
            case Select select -> select.withLimit(limit);
            case Query.SetOperation operation -> operation.withOrder(operation.orderBy(), limit);
            case Query.With with -> new Query.With(with.recursive(), with.ctes(), withLimit(with.body(), limit));
            case Query.Ordered ordered -> new Query.Ordered(ordered.query(), ordered.orderBy(), limit);
            case Query.Values values -> limit == null ? values : new Query.Ordered(values, List.of(), limit);
        };
    }

    /** Reads all the rows, to count them, and passes on those in a range. */
    private final class Window implements RowStream {
        private final RowStream rows;
        private final long offset;
        private final long count;
        private final Consumer<Row> withLastRow;
        /** The query, if it has applied its own LIMIT. */
        private final @Nullable Query limited;

        private long found;
        private @Nullable Row last;

        Window(RowStream rows, long offset, long count, Consumer<Row> withLastRow, @Nullable Query limited) {
            this.limited = limited;
            this.rows = rows;
            this.offset = offset;
            this.count = count;
            this.withLastRow = withLastRow;
        }

        @Override
        public List<ColumnDefinition> columns() {
            return rows.columns();
        }

        @Override
        public @Nullable Row next() {
            for (Row row = rows.next(); row != null; row = rows.next()) {
                found++;
                if (found > offset && found - offset <= count) {
                    last = row;
                    return row;
                }
            }
            session.foundRows = foundRows(limited, found);
            if (last != null) {
                withLastRow.accept(last);
            }
            return null;
        }

        @Override
        public void close() {
            rows.close();
        }
    }
}
