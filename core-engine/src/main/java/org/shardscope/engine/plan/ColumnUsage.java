package org.shardscope.engine.plan;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.bind.Binder;
import org.shardscope.engine.plan.bind.BoundQuery;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.And;
import org.shardscope.engine.sql.Expression.Between;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.InList;
import org.shardscope.engine.sql.Expression.InQuery;
import org.shardscope.engine.sql.Expression.Like;
import org.shardscope.engine.sql.Expression.Or;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Node;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Query.Values;
import org.shardscope.engine.sql.Query.With;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.Join;

/** The answer to VEXPLAIN KEYS: which columns a statement filters, joins, groups and selects by. */
final class ColumnUsage {
    private static final Map<Operator, String> SPELLED_OUT = Map.of(
            Operator.LESS, "lt", Operator.LESS_OR_EQUAL, "le", Operator.GREATER, "gt", Operator.GREATER_OR_EQUAL, "ge");

    private final BoundQuery bound;
    private final Set<String> grouping = new TreeSet<>();
    private final Set<String> filters = new TreeSet<>();
    private final Set<String> selected = new TreeSet<>();
    private final Set<String> joins = new TreeSet<>();

    private ColumnUsage(BoundQuery bound) {
        this.bound = bound;
    }

    static String of(Statement statement, PlanContext context) {
        Map<String, Object> report = new LinkedHashMap<>();
        report.put(
                "statementType",
                switch (statement) {
                    case Statement.Insert insert -> insert.replace() ? "REPLACE" : "INSERT";
                    case Statement.Update _ -> "UPDATE";
                    case Statement.Delete _ -> "DELETE";
                    default -> "SELECT";
                });
        Query rows =
                switch (statement) {
                    case Query query -> query;
                    case Statement.Insert insert when !(insert.source() instanceof Values) -> insert.source();
                    case Statement.Update update -> rowsOf(update.with(), update.tables(), update.where());
                    case Statement.Delete delete -> rowsOf(delete.with(), delete.from(), delete.where());
                    default -> Selects.of(List.of(), List.of());
                };
        ColumnUsage usage = new ColumnUsage(Binder.bind(rows, context));
        Rewriter.walk(usage.bound.query(), usage::note);
        report.put("groupingColumns", usage.grouping);
        report.put("filterColumns", usage.filters);
        report.put("selectColumns", usage.selected);
        report.put("joinPredicates", usage.joins);
        report.values().removeIf(Set.of()::equals);
        return PlanNode.Json.print(report);
    }

    private static Query rowsOf(Statement.Ctes with, List<TableExpression> tables, @Nullable Expression where) {
        Select select = Selects.of(List.of(), tables).withWhere(where);
        return with.list().isEmpty() ? select : new With(with.recursive(), with.list(), select);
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
        switch (condition) {
            case And _, Or _ -> condition.children().forEach(this::noteCondition);
            case Binary(Operator operator, Expression left, Expression right)
            when operator.isComparison() -> {
                if (name(left) instanceof String a && name(right) instanceof String b) {
                    joins.add(
                            a.compareTo(b) <= 0
                                    ? a + " " + spell(operator) + " " + b
                                    : b + " " + spell(operator.mirrored()) + " " + a);
                } else {
                    addFilter(left, spell(operator));
                    addFilter(right, spell(operator.mirrored()));
                }
            }
            case Between between
            when !between.negated() -> {
                addFilter(between.operand(), "ge");
                addFilter(between.operand(), "le");
            }
            case InList in -> addFilter(in.operand(), in.negated() ? "not in" : "in");
            case InQuery in -> addFilter(in.operand(), in.negated() ? "not in" : "in");
            case Like like ->
                addFilter(
                        like.operand(),
                        (like.negated() ? "not " : "") + like.kind().name().toLowerCase(Locale.ROOT));
            default -> {}
        }
    }

    private static String spell(Operator operator) {
        return SPELLED_OUT.getOrDefault(operator, operator.sql());
    }

    private void addFilter(Expression operand, String operator) {
        if (name(operand) instanceof String name) {
            filters.add(name + " " + operator);
        }
    }

    private void addColumns(Expression expression, Set<String> names) {
        Expressions.find(expression, Column.class).stream()
                .map(this::name)
                .filter(Objects::nonNull)
                .forEach(names::add);
    }

    private @Nullable String name(Expression expression) {
        return expression instanceof Column column
                        && !column.name().equals(BoundQuery.ALL_COLUMNS)
                        && bound.sources().get(column.table()) instanceof Source.Stored stored
                ? Printer.display(Column.of(stored.table().name(), column.name()))
                : null;
    }
}
