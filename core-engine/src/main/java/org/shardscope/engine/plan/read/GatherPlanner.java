package org.shardscope.engine.plan.read;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.engine.plan.bind.BoundQuery;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.operator.GatherInput;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.plan.route.Conditions;
import org.shardscope.engine.plan.route.JoinGraph;
import org.shardscope.engine.plan.route.JoinPart;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.InQuery;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Subquery;
import org.shardscope.engine.sql.Expression.Tuple;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.Join;
import org.shardscope.engine.sql.TableExpression.TableList;
import org.shardscope.engine.sql.TableName;

/**
 * Plans a whole statement as one Gather: each table, filtered and narrowed on the shards, goes into a temporary table,
 * and a server runs what is left.
 */
final class GatherPlanner extends Rewriter {
    /** A table's rows are needed only where {@code own} has a value that {@code other} has too. */
    record Match(Column own, Column other) {}

    /** A table of the statement, and what is known of the rows that it needs. */
    record Need(String alias, String temporaryTable, List<Expression> filters, List<Match> matches) {
        /** The table's rows that pass its filters and {@code more}. */
        JoinPart.Pushed filtered(Planning planning, List<Expression> more) {
            Select select = Selects.of(
                            List.of(), List.of(planning.bound().source(alias).reference()))
                    .withWhere(Expressions.and(
                            Stream.concat(filters.stream(), more.stream()).toList()));
            return (JoinPart.Pushed) planning.colocation().merge(JoinGraph.of(select));
        }
    }

    /** A statement's tables, and what is left of it once they are temporary tables. */
    record Split(List<Need> needs, Query remaining) {}

    private final Planning planning;
    private final BiPredicate<String, Expression> takesFilter;
    private final List<Need> needs = new ArrayList<>();

    private GatherPlanner(Planning planning, BiPredicate<String, Expression> takesFilter) {
        this.planning = planning;
        this.takesFilter = takesFilter;
    }

    /** {@code takesFilter} says whether the source of the table with an alias can apply a condition. */
    static Split split(Planning planning, Query query, BiPredicate<String, Expression> takesFilter) {
        GatherPlanner planner = new GatherPlanner(planning, takesFilter);
        Query remaining = planner.query(query);
        return new Split(planner.needs, remaining);
    }

    static List<Need> needs(Planning planning) {
        return split(planning, planning.bound().query(), (_, _) -> true).needs();
    }

    static PlanOperator plan(BoundQuery bound, PlanContext context, String work) {
        return plan(new Planning(bound, context), bound.query(), work);
    }

    /** {@code query} is the statement, or a part of it that names no other. */
    static PlanOperator plan(Planning planning, Query query, String work) {
        Split split = split(planning, query, (_, _) -> true);
        Query remaining = split.remaining();
        AcrossShards.refuseWhatNeedsTheRealTable(remaining);
        LimitBelowGather limits = new LimitBelowGather(planning, query, split.needs());
        List<GatherInput> inputs = new GatherInputs(planning, remaining, limits).of(split.needs());
        return limits.around(new PlanOperator.Gather(
                planning.gatherKeyspace(inputs.getFirst().rows()), inputs, remaining, "A server does " + work));
    }

    @Override
    public Query query(Query query) {
        if (!(query instanceof Select select)) {
            return super.query(query);
        }
        List<Expression> where = new ArrayList<>(Conditions.terms(select.where()));
        List<TableExpression> from = replace(select.from(), List.of(where));
        return super.query(select.withFrom(from)
                .withWhere(Expressions.and(where))
                .withLock(null)
                .withOptions(Planning.portableOptions(select)));
    }

    /** {@code clauses} hold the terms that every useful row of these tables meets. Those that the shards take leave. */
    private List<TableExpression> replace(List<TableExpression> tables, List<List<Expression>> clauses) {
        return tables.stream().map(table -> replace(table, clauses)).toList();
    }

    private TableExpression replace(TableExpression table, List<List<Expression>> clauses) {
        return switch (table) {
            case TableList list -> new TableList(replace(list.tables(), clauses));
            case Join join -> {
                List<Expression> on = new ArrayList<>(Conditions.terms(join.on()));
                List<List<Expression>> all =
                        Stream.concat(clauses.stream(), Stream.of(on)).toList();
                boolean outer = join.kind() == Join.Kind.LEFT;
                TableExpression left = replace(join.left(), outer ? clauses : all);
                TableExpression right = replace(join.right(), outer ? List.of(on) : all);
                yield Join.of(join.kind(), left, right, outer && on.isEmpty() ? Literal.TRUE : Expressions.and(on));
            }
            case TableExpression.Table named
            when planning.bound().sources().get(named.visibleName()) instanceof Source.Stored -> {
                Need need = need(named.visibleName(), clauses);
                needs.add(need);
                yield TableExpression.Table.of(TableName.of(need.temporaryTable()), need.alias());
            }
            default -> table;
        };
    }

    private Need need(String alias, List<List<Expression>> clauses) {
        Need need = new Need(alias, planning.newTemporaryTable(), new ArrayList<>(), new ArrayList<>());
        for (List<Expression> terms : clauses) {
            List<Expression> filters = terms.stream()
                    .filter(term -> isFilterOn(alias, term)
                            && !Expressions.contains(term, planning.bound()::testsZeroDate)
                            && takesFilter.test(alias, term))
                    .toList();
            terms.removeAll(filters);
            need.filters().addAll(filters);
            terms.stream()
                    .flatMap(GatherPlanner::matches)
                    .filter(match -> alias.equals(match.own().table()))
                    .forEach(need.matches()::add);
        }
        return need;
    }

    private static Stream<Match> matches(Expression term) {
        return switch (term) {
            case Binary(Operator operator, Expression left, Expression right)
            when operator == Operator.EQUAL -> Stream.concat(match(left, right), match(right, left));
            case InQuery(Expression operand, boolean negated, Select values)
            when !negated -> {
                List<Expression> own = operand instanceof Tuple tuple ? tuple.values() : List.of(operand);
                List<Expression> others = Selects.expressions(values);
                yield IntStream.range(0, Math.min(own.size(), others.size()))
                        .boxed()
                        .flatMap(i -> match(own.get(i), others.get(i)));
            }
            default -> Stream.empty();
        };
    }

    private static Stream<Match> match(Expression own, Expression other) {
        return switch (other) {
            case Column values when own instanceof Column column -> Stream.of(new Match(column, values));
            case Subquery(Select values) ->
                match(own, Selects.expressions(values).getFirst());
            case Aggregate call
            when Set.of("min", "max").contains(call.name()) ->
                match(own, call.arguments().getFirst());
            default -> Stream.empty();
        };
    }

    private static boolean isFilterOn(String alias, Expression term) {
        return References.freeAliases(term).equals(Set.of(alias))
                && !References.hasSubquery(term)
                && !References.hasAggregate(term)
                && !References.isVolatile(term)
                && !Expressions.contains(term, part -> part instanceof Column column && column.table() == null);
    }
}
