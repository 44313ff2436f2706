package org.shardscope.engine.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What follows OVER. {@code OVER w} is a window with a base and nothing else. */
public record Window(
        @Nullable String base,
        List<Expression> partitionBy,
        List<OrderItem> orderBy,
        @Nullable Frame frame) {
    public Window {
        partitionBy = List.copyOf(partitionBy);
        orderBy = List.copyOf(orderBy);
    }

    /** An entry of the WINDOW clause. */
    public record Named(String name, Window window) {}

    /** {@code unit} is "rows" or "range". */
    public record Frame(String unit, Bound start, @Nullable Bound end) {}

    /** {@code words} is "preceding" or "following" after a distance, or else the whole bound, such as "current row". */
    public record Bound(@Nullable Expression distance, String words) {}
}
