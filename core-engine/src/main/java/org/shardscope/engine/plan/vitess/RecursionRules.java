package org.shardscope.engine.plan.vitess;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Cte;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Query.SetOperation;
import org.shardscope.engine.sql.Query.With;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.SelectItem.Item;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.Join;
import org.shardscope.engine.sql.TableName;

/** A recursive CTE, which vtgate runs itself by one query for each row. */
final class RecursionRules {
    private final QueryRules query;
    private final With with;
    private final Query written;

    RecursionRules(QueryRules query, With with, Query written) {
        this.query = query;
        this.with = with;
        this.written = written;
    }

    void check() {
        for (Cte cte : with.ctes()) {
            if (cte.query() instanceof SetOperation union && fault(cte, union) instanceof String fault) {
                query.forecast.add(VitessRule.RECURSIVE_CTE, fault);
            }
        }
    }

    private @Nullable String fault(Cte cte, SetOperation union) {
        if (!(written instanceof With top) || !(top.body() instanceof Select body)) {
            return "within another query";
        }
        boolean readsTables =
                Rewriter.find(union, TableExpression.Table.class).stream().anyMatch(table -> !reads(table, cte));
        List<TableExpression> entries = Sites.entries(body).stream()
                .filter(entry -> !(entry instanceof Join))
                .toList();
        if (!readsTables) {
            return Rewriter.find(body, TableExpression.Table.class).stream()
                                    .filter(table -> reads(table, cte))
                                    .count()
                            > entries.stream()
                                    .filter(entry -> reads(entry, cte))
                                    .count()
                    ? "of constants that a subquery reads"
                    : null;
        }
        if (union.left() instanceof SetOperation) {
            return "with three or more parts";
        }
        if (!cte.columns().isEmpty()
                && union.firstSelect() instanceof Select anchor
                && !anchor.items().stream()
                        .map(item -> ((Item) item).columnName())
                        .toList()
                        .equals(cte.columns())) {
            return "whose column list differs from the names in its first SELECT";
        }
        if (union.right() instanceof Select step
                && step.where() != null
                && References.freeAliases(step.where()).stream()
                        .anyMatch(alias -> query.bound.source(alias) instanceof Source.Generated)) {
            return "whose step names it in WHERE";
        }
        return entries.size() > 1
                        && !reads(
                                body.from().getFirst() instanceof Join join
                                        ? join.left()
                                        : body.from().getFirst(),
                                cte)
                ? "that is not the first table of its join"
                : null;
    }

    private static boolean reads(TableExpression entry, Cte cte) {
        return entry instanceof TableExpression.Table table && table.name().equals(TableName.of(cte.name()));
    }
}
