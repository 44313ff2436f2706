package org.shardscope.engine.plan.read;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.plan.operator.PlanOperator.Pullout.Use;
import org.shardscope.engine.plan.operator.TypedSql;
import org.shardscope.engine.plan.operator.ValueList;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.plan.read.attempt.Types;
import org.shardscope.engine.plan.read.rule.AverageAsQuotient;
import org.shardscope.engine.plan.route.Colocation;
import org.shardscope.engine.plan.route.JoinGraph;
import org.shardscope.engine.plan.route.JoinPart;
import org.shardscope.engine.plan.route.Placement;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Argument;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Exists;
import org.shardscope.engine.sql.Expression.InList;
import org.shardscope.engine.sql.Expression.InQuery;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Quantified;
import org.shardscope.engine.sql.Expression.Subquery;
import org.shardscope.engine.sql.Expression.Tuple;
import org.shardscope.engine.sql.Expression.Windowed;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Limit;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.Derived;
import org.shardscope.engine.value.ValueType;

/**
 * Replaces each uncorrelated subquery that the shards cannot run in place by an argument, to be bound to its result.
 * A subquery whose result no literal could stand for stays.
 */
final class SubqueryPuller extends Rewriter {
    private final Planning planning;
    private final Types types;
    private final Set<Expression> inPlace = new HashSet<>();
    private final Set<String> ownTables;
    private final Map<Expression, Expression> pulled = new HashMap<>();
    private final List<Expression> onlyShown;

    private SubqueryPuller(Planning planning, Select select) {
        this.planning = planning;
        this.types = planning.types();
        this.onlyShown = onlyShown(select);
        JoinGraph graph = JoinGraph.of(select);
        this.ownTables = graph.aliases();
        JoinPart part = planning.colocation().merge(graph);
        keepPushed(part);
        if (part instanceof JoinPart.Pushed pushed
                && (pushed.placement().isSingleShard() || Colocation.groupsLocally(select, pushed.placement()))) {
            Placement placement = pushed.placement();
            for (Expression expression : Selects.afterWhere(select)) {
                if (planning.colocation().absorb(placement, expression) instanceof Placement absorbing) {
                    placement = absorbing;
                    inPlace.add(expression);
                }
            }
        }
    }

    static Select pullFrom(Select select, Planning planning) {
        boolean any =
                Rewriter.find(select, Expression.class).stream().anyMatch(part -> Expressions.subquery(part) != null);
        return any ? (Select) new SubqueryPuller(planning, select).query(select) : select;
    }

    /** The select items that no other expression uses by name. */
    private static List<Expression> onlyShown(Select select) {
        List<Expression> used = new ArrayList<>(Expressions.conjuncts(select.where()));
        used.addAll(Expressions.conjuncts(select.having()));
        used.addAll(select.groupBy());
        select.orderBy().forEach(key -> used.add(key.expression()));
        return Selects.expressions(select).stream()
                .filter(item -> used.stream()
                        .noneMatch(user -> Expressions.contains(Selects.resolveAliases(select, user), item::equals)))
                .toList();
    }

    private void keepPushed(JoinPart part) {
        switch (part) {
            case JoinPart.Pushed pushed -> inPlace.addAll(Rewriter.find(pushed.select(List.of()), Expression.class));
            case JoinPart.Group group -> {
                group.parts().forEach(this::keepPushed);
                group.attachments().forEach(attachment -> keepPushed(attachment.right()));
            }
            case JoinPart.Computed _ -> {}
        }
    }

    @Override
    public TableExpression table(TableExpression table) {
        return table instanceof Derived derived && ownTables.contains(derived.alias()) ? table : super.table(table);
    }

    @Override
    public Expression expression(Expression expression) {
        if (inPlace.contains(expression) || References.isJsonCall(expression) || comparesYear(expression)) {
            return expression;
        }
        Expression done = pulled.get(expression);
        if (done == null) {
            done = pull(expression);
            pulled.put(expression, done);
        }
        return done;
    }

    /** A server makes a year of a constant that meets a YEAR column, but not of a subquery's result. */
    private boolean comparesYear(Expression expression) {
        return expression.children().stream()
                        .flatMap(operand ->
                                operand instanceof Tuple tuple ? tuple.values().stream() : Stream.of(operand))
                        .anyMatch(operand -> operand instanceof Column column
                                && column.table() != null
                                && planning.bound().definitionOf(column)
                                        instanceof org.shardscope.engine.catalog.schema.Column stored
                                && stored.dataType().equals("year"))
                && expression.children().stream().anyMatch(References::hasSubquery);
    }

    private Expression pull(Expression expression) {
        Query query = Expressions.subquery(expression);
        Expression replacement =
                switch (expression) {
                    case Binary(Operator operator, Column column, Subquery subquery)
                    when operator.isComparison() ->
                        compared(column, subquery) instanceof Expression value
                                ? new Binary(operator, column, value)
                                : null;
                    case Binary(Operator operator, Subquery subquery, Column column)
                    when operator.isComparison() ->
                        compared(column, subquery) instanceof Expression value
                                ? new Binary(operator, value, column)
                                : null;
                    case Quantified(Expression operand, Operator operator, boolean all, Query values)
                    when operator == (all ? Operator.NOT_EQUAL : Operator.EQUAL) ->
                        list(new InQuery(operand, all, values));
                    case InQuery in -> list(in);
                    case Subquery subquery -> value(subquery, _ -> onlyShown.contains(subquery));
                    case Exists _
                    when query != null && canPull(query) ->
                        run(Use.EXISTS, limited(query, 1), List.of(ValueType.BIGINT))
                                .getFirst();
                    default -> null;
                };
        return replacement != null ? replacement : super.expression(expression);
    }

    private @Nullable Expression compared(Column column, Subquery subquery) {
        return value(subquery, type -> type.comparesLike(types.of(column)));
    }

    private boolean canPull(Query query) {
        return !inPlace.contains(new Subquery(query))
                && References.freeAliases(query).isEmpty()
                && !References.isVolatile(query)
                && query.firstSelect() != null;
    }

    /** Text is taken only where its collation cannot meet another. */
    private @Nullable Expression value(Subquery subquery, Predicate<ValueType> takesText) {
        Query query = subquery.query();
        if (!canPull(query)) {
            return null;
        }
        List<ValueType> columns = types.ofColumns(query);
        ValueType type = columns.getFirst();
        if (columns.size() != 1 || !TypedSql.hasLiteral(type) || (type.isString() && !takesText.test(type))) {
            return null;
        }
        if (query instanceof Select select
                && types.hasHiddenDigits(Selects.expressions(select).getFirst())) {
            return aroundAggregates(select);
        }
        return run(Use.VALUE, limited(query, 2), columns).getFirst();
    }

    /** A quotient has more digits than it prints, so only its aggregates are pulled out and the outer query divides. */
    private @Nullable Expression aroundAggregates(Select select) {
        Expression item = AverageAsQuotient.apply(Selects.expressions(select).getFirst());
        List<Aggregate> aggregates =
                Expressions.find(item, Aggregate.class).stream().distinct().toList();
        Expression shell = Expressions.transform(item, part -> part instanceof Aggregate ? Literal.NULL : part);
        if (aggregates.isEmpty()
                || AverageAsQuotient.losesDigits(Selects.expressions(select).getFirst(), planning)
                || !select.groupBy().isEmpty()
                || select.having() != null
                || select.limit() != null
                || References.hasSubquery(shell)
                || Expressions.contains(shell, part -> part instanceof Column || part instanceof Windowed)
                || !aggregates.stream().allMatch(call -> types.of(call).isNumber() && !types.hasHiddenDigits(call))) {
            return null;
        }
        Select inner = select.withItems(Selects.items(aggregates)).withOrderBy(List.of());
        List<Argument> values =
                run(Use.VALUE, inner, aggregates.stream().map(types::of).toList());
        return Expressions.transform(
                item, part -> part instanceof Aggregate call ? values.get(aggregates.indexOf(call)) : part);
    }

    private @Nullable Expression list(InQuery in) {
        Query query = in.query();
        if (!canPull(query)
                || in.operand() instanceof Tuple
                || References.hasSubquery(in.operand())
                || namesItem(in.operand())) {
            return null;
        }
        ValueType type = types.ofColumns(query).getFirst();
        Expression first =
                Selects.expressions(Objects.requireNonNull(query.firstSelect())).getFirst();
        if (!TypedSql.hasLiteral(type)
                || !type.comparesLike(types.of(in.operand()))
                || (type.isString() && !(in.operand() instanceof Column))
                || types.hasHiddenDigits(first)
                || types.hasHiddenDigits(in.operand())) {
            return null;
        }
        return new InList(in.operand(), in.negated(), List.copyOf(run(Use.IN, query, List.of(type))));
    }

    private static boolean namesItem(Expression expression) {
        return Expressions.contains(expression, part -> part instanceof Column column && column.table() == null);
    }

    private static Query limited(Query query, int rows) {
        return query instanceof Select select
                        && select.limit() == null
                        && !(Selects.isAggregated(select) && select.groupBy().isEmpty())
                ? select.withLimit(Limit.of(rows))
                : query;
    }

    private List<Argument> run(Use use, Query query, List<ValueType> columns) {
        PlanOperator operator = new QueryPlanner(planning).plan(query);
        List<Argument> arguments =
                columns.stream().map(type -> planning.newArgument("__sq", type)).toList();
        planning.pullOut(
                use,
                operator,
                IntStream.range(0, columns.size())
                        .mapToObj(i -> new ValueList(arguments.get(i).name(), i, columns.get(i)))
                        .toList());
        return arguments;
    }
}
