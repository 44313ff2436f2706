package org.shardscope.app.workbench.plan.advice;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.plan.BindVariables;
import org.shardscope.client.plan.PlanNode;
import org.shardscope.engine.plan.PlanContext;
import org.shardscope.engine.plan.bind.Binder;
import org.shardscope.engine.plan.bind.BoundQuery;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.Join;
import org.shardscope.engine.value.SqlError;

/** The rows that a statement reads or changes, as a bound query, and how it uses each table. */
record StatementShape(Query query, PlanContext context, List<TableUse> uses) {
    /** Empty if the engine cannot resolve the statement's names. */
    static Optional<StatementShape> of(Statement statement, PlanContext context) {
        Query rows =
                switch (statement) {
                    case Query query -> query;
                    case Statement.Insert insert -> insert.source();
                    case Statement.Update update -> rowsOf(update.with(), update.tables(), update.where());
                    case Statement.Delete delete -> rowsOf(delete.with(), delete.from(), delete.where());
                    default -> Selects.of(List.of(Literal.TRUE), List.of());
                };
        try {
            BoundQuery bound = Binder.bind(rows, context);
            List<TableUse> uses = new ArrayList<>();
            for (Select select : Rewriter.find(bound.query(), Select.class)) {
                List<Expression> where = Expressions.conjuncts(select.where());
                select.from()
                        .forEach(from -> tables(from, where).forEach(found -> {
                            if (bound.sources().get(found.alias()) instanceof Source.Stored stored) {
                                uses.add(new TableUse(found.alias(), stored.table(), select, found.conditions()));
                            }
                        }));
            }
            return bound.problem() == null
                    ? Optional.of(new StatementShape(bound.query(), context, uses))
                    : Optional.empty();
        } catch (SqlError e) {
            return Optional.empty();
        }
    }

    private static Query rowsOf(Statement.Ctes with, List<TableExpression> tables, @Nullable Expression where) {
        Select select = Selects.of(List.of(Literal.TRUE), tables).withWhere(where);
        return with.list().isEmpty() ? select : new Query.With(with.recursive(), with.list(), select);
    }

    private record Found(String alias, List<Expression> conditions) {}

    private static Stream<Found> tables(TableExpression from, List<Expression> conditions) {
        return switch (from) {
            case TableExpression.Table table -> Stream.of(new Found(table.visibleName(), conditions));
            case TableExpression.TableList list -> list.tables().stream().flatMap(each -> tables(each, conditions));
            case Join join -> {
                List<Expression> withOn = Stream.concat(conditions.stream(), Expressions.conjuncts(join.on()).stream())
                        .toList();
                yield Stream.concat(
                        tables(join.left(), join.kind() == Join.Kind.LEFT ? conditions : withOn),
                        tables(join.right(), withOn));
            }
            default -> Stream.empty();
        };
    }

    /** The uses whose tables a route's SQL names. A table that is used twice is told apart by its alias, if it can be. */
    List<TableUse> usesIn(PlanNode route) {
        return tablesIn(route).stream()
                .flatMap(named -> {
                    List<TableUse> ofTable = uses.stream()
                            .filter(use ->
                                    use.table().name().equals(named.name().name()))
                            .toList();
                    List<TableUse> ofAlias = ofTable.stream()
                            .filter(use -> use.alias().equals(named.visibleName()))
                            .toList();
                    return (ofAlias.isEmpty() ? ofTable : ofAlias).stream();
                })
                .distinct()
                .toList();
    }

    List<TableUse> usesBelow(PlanNode node) {
        return node.routes().flatMap(route -> usesIn(route).stream()).distinct().toList();
    }

    private List<TableExpression.Table> tablesIn(PlanNode route) {
        try {
            return Rewriter.find(
                    Parser.parse(BindVariables.withExamples(route.sql()), context.dialect()),
                    TableExpression.Table.class);
        } catch (SqlError e) {
            return List.of();
        }
    }

    /** The table's name, with its alias where that alone is not enough. */
    String name(TableUse use) {
        long mentions = uses.stream()
                .filter(other -> other.table().name().equals(use.table().name()))
                .count();
        return mentions == 1 || use.alias().equals(use.table().name())
                ? use.table().name()
                : use.table().name() + " " + use.alias();
    }
}
