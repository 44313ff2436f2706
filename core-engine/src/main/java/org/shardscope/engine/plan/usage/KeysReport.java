package org.shardscope.engine.plan.usage;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.context.PlanDescription;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.And;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Or;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Node;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableExpression.Join;

/** The answer to VEXPLAIN KEYS: which columns a statement filters, joins, groups and selects by. */
public final class KeysReport {
    private static final Map<String, String> SPELLED_OUT = Map.of("<", "lt", "<=", "le", ">", "gt", ">=", "ge");

    private final StatementUsage usage;
    private final Set<String> grouping = new TreeSet<>();
    private final Set<String> filters = new TreeSet<>();
    private final Set<String> selected = new TreeSet<>();
    private final Set<String> joins = new TreeSet<>();

    private KeysReport(StatementUsage usage) {
        this.usage = usage;
    }

    public static String of(Statement statement, PlanContext context) {
        Map<String, Object> report = new LinkedHashMap<>();
        report.put(
                "statementType",
                switch (statement) {
                    case Statement.Insert insert -> insert.replace() ? "REPLACE" : "INSERT";
                    case Statement.Update _ -> "UPDATE";
                    case Statement.Delete _ -> "DELETE";
                    default -> "SELECT";
                });
        KeysReport keys = new KeysReport(StatementUsage.of(statement, context));
        Rewriter.walk(keys.usage.bound().query(), keys::note);
        report.put("groupingColumns", keys.grouping);
        report.put("filterColumns", keys.filters);
        report.put("selectColumns", keys.selected);
        report.put("joinPredicates", keys.joins);
        report.values().removeIf(Set.of()::equals);
        return PlanDescription.Json.print(report);
    }

    private void note(Node node) {
        if (node instanceof Select select) {
            Selects.groupKeys(select).forEach(key -> addColumns(key, grouping));
            Selects.expressions(select).forEach(item -> addColumns(item, selected));
            Expressions.conjuncts(select.where()).forEach(this::noteCondition);
        } else if (node instanceof Join join) {
            Expressions.conjuncts(join.on()).forEach(this::noteCondition);
        }
    }

    private void noteCondition(Expression condition) {
        if (condition instanceof And || condition instanceof Or) {
            condition.children().forEach(this::noteCondition);
        }
        ColumnComparison.madeBy(condition)
                .forEach(comparison -> name(comparison.column()).ifPresent(name -> {
                    String compared =
                            name + " " + SPELLED_OUT.getOrDefault(comparison.operator(), comparison.operator());
                    Optional<String> other = condition instanceof Binary
                            ? name(comparison.operands().getFirst())
                            : Optional.empty();
                    if (other.isEmpty()) {
                        filters.add(compared);
                    } else if (name.compareTo(other.get()) <= 0) {
                        joins.add(compared + " " + other.get());
                    }
                }));
    }

    private void addColumns(Expression expression, Set<String> names) {
        Expressions.find(expression, Column.class)
                .forEach(column -> name(column).ifPresent(names::add));
    }

    private Optional<String> name(Expression expression) {
        return usage.storedColumn(expression)
                .map(column -> Printer.display(Column.of(column.table().name(), column.name())));
    }
}
