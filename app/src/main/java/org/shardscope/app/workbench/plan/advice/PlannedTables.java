package org.shardscope.app.workbench.plan.advice;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.shardscope.app.sqltext.Placeholders;
import org.shardscope.client.plan.PlanNode;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.usage.StatementUsage;
import org.shardscope.engine.plan.usage.TableUse;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.value.SqlError;

/** How a statement uses each table, and which of those uses a plan's routes serve. */
record PlannedTables(Query query, PlanContext context, List<TableUse> uses) {
    /** Empty if the engine cannot resolve the statement's names. */
    static Optional<PlannedTables> of(Statement statement, PlanContext context) {
        try {
            StatementUsage usage = StatementUsage.of(statement, context);
            return usage.bound().problem() == null
                    ? Optional.of(new PlannedTables(usage.bound().query(), context, usage.uses()))
                    : Optional.empty();
        } catch (SqlError e) {
            return Optional.empty();
        }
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
                    Parser.parse(Placeholders.fill(route.sql(), Map.of()), context.dialect()),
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
