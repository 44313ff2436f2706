package org.shardscope.engine.sql;

import java.util.List;

/** Reads window definitions. */
final class WindowParser {
    private WindowParser() {}

    static Window.Named named(Tokens in) {
        String name = in.name();
        in.expect("as");
        return new Window.Named(name, window(in));
    }

    static Window window(Tokens in) {
        int mark = in.nesting.enter(Nesting.QUERY);
        in.expect("(");
        String base = in.atName() ? in.name() : null;
        List<Expression> partition = in.accept("partition", "by")
                ? in.list(tokens -> SelectParser.orderItem(tokens).expression())
                : List.of();
        List<OrderItem> order = SelectParser.orderBy(in);
        Window.Frame frame = in.atAny("rows", "range") ? frame(in) : null;
        in.expect(")");
        in.nesting.leave(Nesting.QUERY, mark);
        return new Window(base, partition, order, frame);
    }

    private static Window.Frame frame(Tokens in) {
        String unit = in.take().key();
        if (!in.accept("between")) {
            return new Window.Frame(unit, bound(in), null);
        }
        Window.Bound start = bound(in);
        in.expect("and");
        return new Window.Frame(unit, start, bound(in));
    }

    private static Window.Bound bound(Tokens in) {
        if (in.accept("current", "row")) {
            return new Window.Bound(null, "current row");
        }
        if (in.accept("unbounded")) {
            return new Window.Bound(null, "unbounded " + in.expectAny("preceding", "following"));
        }
        Expression distance =
                in.at("interval") ? ExpressionParser.interval(in, Precedence.PRIMARY) : PrimaryParser.primary(in);
        return new Window.Bound(distance, in.expectAny("preceding", "following"));
    }
}
