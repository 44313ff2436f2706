package org.shardscope.engine.sql;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A statement that gives rows, or a subquery. */
public sealed interface Query extends Statement {
    /** The select whose items name this query's columns; null if VALUES rows do. */
    default @Nullable Select firstSelect() {
        return switch (this) {
            case Select select -> select;
            case SetOperation operation -> operation.left().firstSelect();
            case With with -> with.body().firstSelect();
            case Ordered ordered -> ordered.query().firstSelect();
            case Values _ -> null;
        };
    }

    /**
     * {@code comments} are the whole optimizer hints and Vitess directives after the keyword, {@code options} are
     * lower-case words such as "sql_calc_found_rows", and {@code lock} is a whole clause such as "for update nowait".
     * {@code FROM DUAL} is an empty {@code from}.
     */
    record Select(
            List<String> comments,
            boolean distinct,
            List<String> options,
            List<SelectItem> items,
            List<TableExpression> from,
            @Nullable Expression where,
            List<Expression> groupBy,
            boolean rollup,
            @Nullable Expression having,
            List<Window.Named> windows,
            List<OrderItem> orderBy,
            @Nullable Limit limit,
            @Nullable String lock,
            @Nullable Into into)
            implements Query {
        public Select {
            comments = List.copyOf(comments);
            options = List.copyOf(options);
            items = List.copyOf(items);
            from = List.copyOf(from);
            groupBy = List.copyOf(groupBy);
            windows = List.copyOf(windows);
            orderBy = List.copyOf(orderBy);
        }

        public static Select of(List<? extends SelectItem> items, List<? extends TableExpression> from) {
            return new Select(
                    List.of(),
                    false,
                    List.of(),
                    List.copyOf(items),
                    List.copyOf(from),
                    null,
                    List.of(),
                    false,
                    null,
                    List.of(),
                    List.of(),
                    null,
                    null,
                    null);
        }

        public Select withDistinct(boolean distinct) {
            return new Select(
                    comments, distinct, options, items, from, where, groupBy, rollup, having, windows, orderBy, limit,
                    lock, into);
        }

        public Select withOptions(List<String> options) {
            return new Select(
                    comments, distinct, options, items, from, where, groupBy, rollup, having, windows, orderBy, limit,
                    lock, into);
        }

        public Select withItems(List<? extends SelectItem> items) {
            return new Select(
                    comments,
                    distinct,
                    options,
                    List.copyOf(items),
                    from,
                    where,
                    groupBy,
                    rollup,
                    having,
                    windows,
                    orderBy,
                    limit,
                    lock,
                    into);
        }

        public Select withFrom(List<? extends TableExpression> from) {
            return new Select(
                    comments,
                    distinct,
                    options,
                    items,
                    List.copyOf(from),
                    where,
                    groupBy,
                    rollup,
                    having,
                    windows,
                    orderBy,
                    limit,
                    lock,
                    into);
        }

        public Select withWhere(@Nullable Expression where) {
            return new Select(
                    comments, distinct, options, items, from, where, groupBy, rollup, having, windows, orderBy, limit,
                    lock, into);
        }

        public Select withGroupBy(List<Expression> groupBy) {
            return new Select(
                    comments, distinct, options, items, from, where, groupBy, rollup, having, windows, orderBy, limit,
                    lock, into);
        }

        public Select withHaving(@Nullable Expression having) {
            return new Select(
                    comments, distinct, options, items, from, where, groupBy, rollup, having, windows, orderBy, limit,
                    lock, into);
        }

        public Select withWindows(List<Window.Named> windows) {
            return new Select(
                    comments, distinct, options, items, from, where, groupBy, rollup, having, windows, orderBy, limit,
                    lock, into);
        }

        public Select withOrderBy(List<OrderItem> orderBy) {
            return new Select(
                    comments, distinct, options, items, from, where, groupBy, rollup, having, windows, orderBy, limit,
                    lock, into);
        }

        public Select withLimit(@Nullable Limit limit) {
            return new Select(
                    comments, distinct, options, items, from, where, groupBy, rollup, having, windows, orderBy, limit,
                    lock, into);
        }

        public Select withLock(@Nullable String lock) {
            return new Select(
                    comments, distinct, options, items, from, where, groupBy, rollup, having, windows, orderBy, limit,
                    lock, into);
        }

        public Select withInto(@Nullable Into into) {
            return new Select(
                    comments, distinct, options, items, from, where, groupBy, rollup, having, windows, orderBy, limit,
                    lock, into);
        }
    }

    /** INTO user variables, or else INTO a file, where {@code file} is the clause from OUTFILE or DUMPFILE on. */
    record Into(List<String> variables, @Nullable String file) {
        public Into {
            variables = List.copyOf(variables);
        }
    }

    record SetOperation(
            Kind kind,
            boolean all,
            Query left,
            Query right,
            List<OrderItem> orderBy,
            @Nullable Limit limit) implements Query {
        public enum Kind {
            UNION,
            INTERSECT,
            EXCEPT
        }

        public SetOperation {
            orderBy = List.copyOf(orderBy);
        }

        /** Written out because the generated method takes too much stack for a long UNION. */
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof SetOperation set
                    && kind == set.kind
                    && all == set.all
                    && right.equals(set.right)
                    && orderBy.equals(set.orderBy)
                    && Objects.equals(limit, set.limit)
                    && left.equals(set.left);
        }

        @Override
        public int hashCode() {
            return Objects.hash(kind, all, left, right, orderBy, limit);
        }

        public SetOperation withOrder(List<OrderItem> orderBy, @Nullable Limit limit) {
            return new SetOperation(kind, all, left, right, orderBy, limit);
        }
    }

    record With(boolean recursive, List<Cte> ctes, Query body) implements Query {
        public With {
            ctes = List.copyOf(ctes);
        }
    }

    record Cte(String name, List<String> columns, Query query) {
        public Cte {
            columns = List.copyOf(columns);
        }
    }

    /** A query in brackets, or VALUES, with an ORDER BY or LIMIT outside it. */
    record Ordered(
            Query query, List<OrderItem> orderBy, @Nullable Limit limit) implements Query {
        public Ordered {
            orderBy = List.copyOf(orderBy);
        }
    }

    /** VALUES rows. As a query MySQL writes ROW before each, and MariaDB does not. */
    record Values(List<List<Expression>> rows, boolean rowKeyword) implements Query {
        public Values {
            rows = rows.stream().<List<Expression>>map(List::copyOf).toList();
        }

        public static Values of(List<List<Expression>> rows) {
            return new Values(rows, false);
        }
    }
}
