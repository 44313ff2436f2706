package org.shardscope.app.workbench.plan.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.sql.ResultColumn;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Limit;
import org.shardscope.engine.sql.OrderItem;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.SelectItem;

/**
 * What a query leaves open about its result.
 *
 * @param keys the result's columns that ORDER BY sorts by; empty unless it has them all
 */
record AllowedVariation(
        Query query,
        boolean ordered,
        List<Integer> keys,
        @Nullable Limit limit) {
    private static final Set<String> CLOCKS = Set.of(
            "now",
            "current_timestamp",
            "curtime",
            "current_time",
            "utc_timestamp",
            "utc_time",
            "unix_timestamp",
            "localtime",
            "localtimestamp");
    private static final Set<String> LISTING = Set.of("group_concat", "json_arrayagg", "json_objectagg");

    static AllowedVariation of(Query query, List<ResultColumn> columns) {
        Query body = query instanceof Query.With with ? with.body() : query;
        List<OrderItem> order =
                switch (body) {
                    case Query.Select select -> select.orderBy();
                    case Query.SetOperation operation -> operation.orderBy();
                    case Query.Ordered outer -> outer.orderBy();
                    default -> List.of();
                };
        List<Integer> keys = new ArrayList<>();
        order.forEach(item -> keys.add(position(item.expression(), body, columns)));
        return new AllowedVariation(query, !order.isEmpty(), keys.contains(-1) ? List.of() : keys, limitOf(body));
    }

    private static @Nullable Limit limitOf(Query query) {
        return switch (query) {
            case Query.Select select -> select.limit();
            case Query.SetOperation operation -> operation.limit();
            case Query.Ordered outer -> outer.limit();
            default -> null;
        };
    }

    private static int position(Expression key, Query body, List<ResultColumn> columns) {
        if (Selects.position(key) >= 0) {
            return Selects.position(key);
        }
        if (key instanceof Expression.Column column && column.table() == null) {
            List<Integer> named = IntStream.range(0, columns.size())
                    .filter(i -> columns.get(i).name().equalsIgnoreCase(column.name()))
                    .boxed()
                    .toList();
            if (named.size() == 1) {
                return named.getFirst();
            }
        }
        List<SelectItem> items = body instanceof Query.Select select ? select.items() : List.of();
        for (int i = 0; i < items.size() && items.get(i) instanceof SelectItem.Item item; i++) {
            if (item.expression().equals(key)) {
                return i;
            }
        }
        return -1;
    }

    boolean limited() {
        return limit != null;
    }

    boolean skips() {
        return limit != null && limit.offset() != null;
    }

    boolean innerLimit() {
        return Rewriter.find(query, Query.class).stream()
                        .filter(part -> limitOf(part) != null)
                        .count()
                > (limited() ? 1 : 0);
    }

    boolean changing() {
        return References.isVolatile(query) || References.calls(query, CLOCKS);
    }

    /** Whether one row can stand for several. */
    boolean merges() {
        return !Rewriter.find(query, Expression.Aggregate.class).isEmpty()
                || Rewriter.find(query, Query.class).stream()
                        .anyMatch(part -> (part instanceof Query.SetOperation operation && !operation.all())
                                || (part instanceof Query.Select select
                                        && (select.distinct()
                                                || !select.groupBy().isEmpty())));
    }

    boolean concatenates() {
        return Rewriter.find(query, Expression.Aggregate.class).stream()
                .anyMatch(
                        call -> LISTING.contains(call.name()) && call.orderBy().isEmpty());
    }
}
