package org.shardscope.engine.plan;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.plan.bind.Binder;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.context.Store;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.plan.read.ColumnPlanner;
import org.shardscope.engine.plan.read.ReadPlan;
import org.shardscope.engine.plan.route.Routing;
import org.shardscope.engine.plan.write.RoutedWrite;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.InList;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.Stencil;
import org.shardscope.engine.sql.TableExpression;

/** The plan of one statement, to be reused for others of its {@link Shape}. It has one route, which alone sees the values. */
public final class PlanTemplate {
    private final Plan plan;
    private final Table table;
    private final Routing routing;
    private final List<Literal> values;

    /** What the shards get; null where that is the statement itself. */
    private final @Nullable Stencil sent;

    private PlanTemplate(Plan plan, Table table, Routing routing, List<Literal> values, @Nullable Stencil sent) {
        this.plan = plan;
        this.table = table;
        this.routing = routing;
        this.values = values;
        this.sent = sent;
    }

    /** Null unless the plan is sure to be right, and as narrow, for other values. */
    public static @Nullable PlanTemplate of(Statement statement, Shape shape, Plan plan, PlanContext context) {
        // A planner may make use of two values being the same.
        if (shape.values().stream().map(Literal::value).distinct().count()
                        < shape.values().size()
                || Rewriter.find(statement, TableExpression.class).size() != 1
                || Rewriter.find(statement, Select.class).size() != (statement instanceof Select ? 1 : 0)) {
            return null;
        }
        Table table;
        Routing routing;
        String sql;
        switch (plan) {
            case Plan.Write(RoutedWrite write) -> {
                table = write.table();
                routing = write.routing();
                sql = write.sql();
            }
            case Plan.Read(ReadPlan read)
            when read.store() == Store.ROW
                    && onlyRoute(read.root()) instanceof PlanOperator.Route route
                    && List.copyOf(Binder.bind((Query) statement, context)
                                    .sources()
                                    .values())
                            instanceof List<Source> sources
                    && sources.size() == 1
                    && sources.getFirst() instanceof Source.Stored stored -> {
                table = stored.table();
                routing = route.routing();
                sql = route.sql();
            }
            default -> {
                return null;
            }
        }
        Statement sent = Parser.parse(sql, context.dialect());
        Shape sentShape = Shape.of(sent);
        if (sentShape == null
                || !sentShape.values().equals(shape.values())
                || !routing.staysAsNarrowWithOtherValues(equatesKey(statement, table))
                || setsKey(statement, table)) {
            return null;
        }
        if (sentShape.key().equals(shape.key())) {
            return new PlanTemplate(plan, table, routing, shape.values(), null);
        }
        // Unlike the real values, these are unlikely to be spelt like a LIMIT or a column's position.
        List<Literal> marks = IntStream.range(0, shape.values().size())
                .mapToObj(i -> Literal.of(Long.MAX_VALUE - 1 - i))
                .toList();
        Stencil stencil = Stencil.cut(Printer.print(Shape.withValues(sent, marks)), context.dialect(), marks);
        return stencil == null ? null : new PlanTemplate(plan, table, routing, shape.values(), stencil);
    }

    private static PlanOperator.@Nullable Route onlyRoute(PlanOperator operator) {
        return switch (operator) {
            case PlanOperator.Route route -> route.template() == null ? route : null;
            case PlanOperator.Aggregate aggregate when aggregate.mayNeedFallback() -> null;
            case PlanOperator.Limit _,
                    PlanOperator.Sort _,
                    PlanOperator.Distinct _,
                    PlanOperator.Project _,
                    PlanOperator.Aggregate _ -> onlyRoute(operator.children().getFirst());
            default -> null;
        };
    }

    private static boolean equatesKey(Statement statement, Table table) {
        return Rewriter.find(statement, Expression.class).stream().anyMatch(part -> switch (part) {
            case Binary(Operator operator, Column column, Literal _) ->
                operator == Operator.EQUAL && isKey(column, table);
            case InList(Column column, var _, var _) -> isKey(column, table);
            default -> false;
        });
    }

    private static boolean setsKey(Statement statement, Table table) {
        return statement instanceof Statement.Update update
                && update.assignments().stream().anyMatch(set -> isKey(set.column(), table));
    }

    private static boolean isKey(Column column, Table table) {
        return table.vindexes().stream()
                .flatMap(vindex -> vindex.columns().stream())
                .anyMatch(column.name()::equalsIgnoreCase);
    }

    /** The plan for a statement of the same shape, whose SQL is {@code text}; null if it needs planning afresh. */
    public @Nullable Plan bind(Statement statement, Shape shape, String text, PlanContext context) {
        if (context.store() != Store.ROW
                && statement instanceof Select select
                && ColumnPlanner.mayServe(select, table, context)) {
            return null;
        }
        Routing bound = routing.withValues(old -> {
            // The very object, since a constant elsewhere in the statement may equal it.
            for (int i = 0; i < values.size(); i++) {
                if (isSame(values.get(i), old)) {
                    return shape.values().get(i);
                }
            }
            return null;
        });
        if (bound == null) {
            return null;
        }
        String sql = sent == null ? text : sent.fill(shape.values());
        return switch (plan) {
            case Plan.Write(RoutedWrite write) ->
                new Plan.Write(new RoutedWrite(write.verb(), write.table(), bound, sql, write.catalog()));
            case Plan.Read(ReadPlan read) -> new Plan.Read(read.withRoot(rerouted(read.root(), bound, sql)));
            default -> throw new IllegalStateException("no template is made of " + plan);
        };
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isSame(Literal a, Literal b) {
        return a == b;
    }

    private static PlanOperator rerouted(PlanOperator operator, Routing routing, String sql) {
        if (operator instanceof PlanOperator.Route route) {
            return new PlanOperator.Route(routing, sql, null, route.order(), route.locking());
        }
        PlanOperator input = rerouted(operator.children().getFirst(), routing, sql);
        return switch (operator) {
            case PlanOperator.Limit limit -> new PlanOperator.Limit(input, limit.offset(), limit.count());
            case PlanOperator.Sort sort -> new PlanOperator.Sort(input, sort.keys(), sort.wanted());
            case PlanOperator.Distinct distinct -> new PlanOperator.Distinct(input, distinct.keys());
            case PlanOperator.Project project -> new PlanOperator.Project(input, project.columns(), project.labels());
            case PlanOperator.Aggregate group ->
                new PlanOperator.Aggregate(input, group.inputWidth(), group.groupBy(), group.calls(), group.rowCount());
            default -> throw new IllegalStateException("no template has " + operator);
        };
    }
}
