package org.shardscope.engine.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.And;
import org.shardscope.engine.sql.Expression.Argument;
import org.shardscope.engine.sql.Expression.Assign;
import org.shardscope.engine.sql.Expression.Between;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Call;
import org.shardscope.engine.sql.Expression.Case;
import org.shardscope.engine.sql.Expression.Collate;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Default;
import org.shardscope.engine.sql.Expression.Exists;
import org.shardscope.engine.sql.Expression.InList;
import org.shardscope.engine.sql.Expression.InQuery;
import org.shardscope.engine.sql.Expression.Interval;
import org.shardscope.engine.sql.Expression.Is;
import org.shardscope.engine.sql.Expression.KeywordCall;
import org.shardscope.engine.sql.Expression.Like;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Not;
import org.shardscope.engine.sql.Expression.Or;
import org.shardscope.engine.sql.Expression.Parameter;
import org.shardscope.engine.sql.Expression.Quantified;
import org.shardscope.engine.sql.Expression.Subquery;
import org.shardscope.engine.sql.Expression.SystemVariable;
import org.shardscope.engine.sql.Expression.Tuple;
import org.shardscope.engine.sql.Expression.Unary;
import org.shardscope.engine.sql.Expression.UserVariable;
import org.shardscope.engine.sql.Expression.Windowed;

/** Rebuilds an expression from its replaced operands. */
final class Children {
    private Children() {}

    static Expression map(Expression expression, UnaryOperator<Expression> f) {
        return switch (expression) {
            case Literal _,
                    Column _,
                    UserVariable _,
                    SystemVariable _,
                    Parameter _,
                    Argument _,
                    Default _,
                    Exists _,
                    Subquery _ -> expression;
            case Unary e -> new Unary(e.kind(), f.apply(e.operand()));
            case Binary e -> new Binary(e.operator(), f.apply(e.left()), f.apply(e.right()));
            case And e -> new And(each(e.terms(), f));
            case Or e -> new Or(each(e.terms(), f));
            case Not e -> new Not(f.apply(e.operand()));
            case Is e -> new Is(f.apply(e.operand()), e.negated(), e.truth());
            case Between e -> new Between(f.apply(e.operand()), e.negated(), f.apply(e.low()), f.apply(e.high()));
            case InList e -> new InList(f.apply(e.operand()), e.negated(), each(e.values(), f));
            case InQuery e -> new InQuery(f.apply(e.operand()), e.negated(), e.query());
            case Quantified e -> new Quantified(f.apply(e.operand()), e.operator(), e.all(), e.query());
            case Like e ->
                new Like(e.kind(), f.apply(e.operand()), e.negated(), f.apply(e.pattern()), optional(e.escape(), f));
            case Tuple e -> new Tuple(each(e.values(), f));
            case Case e ->
                new Case(
                        optional(e.operand(), f),
                        each(e.whens(), when -> new Case.When(f.apply(when.condition()), f.apply(when.result()))),
                        optional(e.otherwise(), f));
            case Collate e -> new Collate(f.apply(e.operand()), e.collation());
            case Interval e -> new Interval(f.apply(e.value()), e.unit());
            case Call e -> new Call(e.schema(), e.name(), each(e.arguments(), f));
            case Aggregate e ->
                new Aggregate(
                        e.name(),
                        e.distinct(),
                        each(e.arguments(), f),
                        order(e.orderBy(), f),
                        e.separator(),
                        limit(e.limit(), f));
            case Windowed e -> new Windowed(map(e.function(), f), window(e.window(), f));
            case KeywordCall e -> new KeywordCall(e.name(), e.pieces(), each(e.arguments(), f));
            case Assign e -> new Assign(e.variable(), f.apply(e.value()));
        };
    }

    static <T> List<T> each(List<T> items, UnaryOperator<T> f) {
        List<T> mapped = new ArrayList<>(items.size());
        for (T item : items) {
            mapped.add(f.apply(item));
        }
        return mapped;
    }

    static @Nullable Expression optional(@Nullable Expression expression, UnaryOperator<Expression> f) {
        return expression == null ? null : f.apply(expression);
    }

    static List<OrderItem> order(List<OrderItem> items, UnaryOperator<Expression> f) {
        return each(items, item -> item.withExpression(f.apply(item.expression())));
    }

    static @Nullable Limit limit(@Nullable Limit limit, UnaryOperator<Expression> f) {
        return limit == null ? null : new Limit(optional(limit.offset(), f), f.apply(limit.count()));
    }

    static Window window(Window window, UnaryOperator<Expression> f) {
        Window.Frame frame = window.frame();
        return new Window(
                window.base(),
                each(window.partitionBy(), f),
                order(window.orderBy(), f),
                frame == null
                        ? null
                        : new Window.Frame(
                                frame.unit(),
                                bound(frame.start(), f),
                                frame.end() == null ? null : bound(frame.end(), f)));
    }

    private static Window.Bound bound(Window.Bound bound, UnaryOperator<Expression> f) {
        return new Window.Bound(optional(bound.distance(), f), bound.words());
    }
}
