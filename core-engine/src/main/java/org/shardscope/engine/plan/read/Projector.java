package org.shardscope.engine.plan.read;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.operator.GatherInput;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.plan.operator.Scalar;
import org.shardscope.engine.plan.operator.TypedSql;
import org.shardscope.engine.plan.read.attempt.NotStreamable;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.plan.read.attempt.RowLayout;
import org.shardscope.engine.plan.read.attempt.Types;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Argument;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Call;
import org.shardscope.engine.sql.Expression.Collate;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Interval;
import org.shardscope.engine.sql.Expression.Is;
import org.shardscope.engine.sql.Expression.KeywordCall;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Tuple;
import org.shardscope.engine.sql.Expression.Unary;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.ValueType;

/** Works out expressions above an operator: in the engine where it can, or else on a server. */
final class Projector {
    /** Functions that give NULL whenever an argument is NULL. */
    private static final Set<String> NULL_PROPAGATING = Set.of(
            "abs",
            "cast",
            "ceil",
            "ceiling",
            "char_length",
            "concat",
            "date",
            "date_format",
            "day",
            "floor",
            "hex",
            "left",
            "length",
            "lower",
            "month",
            "right",
            "round",
            "unix_timestamp",
            "upper",
            "year");

    private final Planning planning;
    private final Types types;

    Projector(Planning planning) {
        this.planning = planning;
        this.types = planning.types();
    }

    /** Whether the expression is NULL for a row whose columns are all NULL. */
    static boolean isNullForNullRow(Expression expression) {
        boolean propagates =
                switch (expression) {
                    case Binary binary ->
                        binary.operator() != Operator.NULL_SAFE_EQUAL && !(binary.left() instanceof Tuple);
                    case Unary _, Collate _ -> true;
                    case Call call -> NULL_PROPAGATING.contains(call.name());
                    case KeywordCall call -> NULL_PROPAGATING.contains(call.name());
                    default -> false;
                };
        return expression instanceof Column
                || (propagates && expression.children().stream().anyMatch(Projector::isNullForNullRow));
    }

    /**
     * What the input must hold for {@link #select} to work out the expression.
     *
     * @param offered the expressions that the input can compute
     * @param whole those that must not be taken apart, as the keys of a GROUP BY
     */
    List<Expression> inputsOf(Expression expression, Predicate<Expression> offered, Collection<Expression> whole) {
        if (offered.test(expression)) {
            return List.of(expression);
        }
        Predicate<Expression> atom = part -> isAtom(part) || (whole.contains(part) && !(part instanceof Literal));
        List<Expression> large = new ArrayList<>();
        cut(expression, part -> atom.test(part) || (offered.test(part) && survivesAsValue(part)), large);
        if (new ScalarCompiler(types, large).value(expression) != null) {
            return large;
        }
        List<Expression> atoms = new ArrayList<>();
        cut(expression, atom, atoms);
        return atoms;
    }

    private static boolean isAtom(Expression expression) {
        return expression instanceof Column || expression instanceof Aggregate;
    }

    /** Computed text would lose how firmly it holds its collation, and a quotient its last digits. */
    private boolean survivesAsValue(Expression part) {
        if (part instanceof Literal || part instanceof Interval || part instanceof Tuple || part instanceof Argument) {
            return false;
        }
        ValueType type = types.of(part);
        return TypedSql.hasLiteral(type) && !type.isString() && !types.hasHiddenDigits(part);
    }

    private static void cut(Expression expression, Predicate<Expression> leaf, List<Expression> leaves) {
        if (leaf.test(expression)) {
            leaves.add(expression);
        } else if (Expressions.subquery(expression) != null) {
            throw new NotStreamable("the subquery across shards in", expression);
        } else {
            expression.children().forEach(child -> cut(child, leaf, leaves));
        }
    }

    /** The rows that pass the conditions, with at least the wanted columns. */
    RowLayout select(RowLayout input, List<Expression> wanted, List<Expression> conditions) {
        ScalarCompiler compiler = new ScalarCompiler(types, input.columns());
        Expression condition = Expressions.and(conditions);
        RowLayout filtered = input;
        if (condition != null) {
            Scalar predicate = compiler.predicate(condition);
            if (predicate == null) {
                return onServer(input, wanted, condition, condition);
            }
            filtered = input.under(new PlanOperator.Filter(input.operator(), predicate, Printer.display(condition)));
        }
        if (input.columns().containsAll(wanted)) {
            return filtered;
        }
        List<Scalar> columns = new ArrayList<>();
        for (Expression expression : wanted) {
            Scalar scalar = compiler.value(expression);
            if (scalar == null) {
                return onServer(filtered, wanted, null, expression);
            }
            columns.add(scalar);
        }
        return project(filtered, wanted, columns);
    }

    boolean needsServer(RowLayout input, List<Expression> wanted, List<Expression> conditions) {
        ScalarCompiler compiler = new ScalarCompiler(types, input.columns());
        return wanted.stream().anyMatch(expression -> input.find(expression) < 0 && compiler.value(expression) == null)
                || conditions.stream().anyMatch(condition -> compiler.predicate(condition) == null);
    }

    RowLayout filter(RowLayout input, List<Expression> conditions) {
        return select(input, input.usable(), conditions);
    }

    /** Exactly these columns, which the input holds. */
    RowLayout pick(RowLayout input, List<Expression> wanted) {
        // A projection also hides the wider types that values have in a temporary table.
        if (input.columns().equals(wanted)
                && !(input.operator() instanceof PlanOperator.Aggregate
                        || input.operator() instanceof PlanOperator.Gather)) {
            return input;
        }
        return project(
                input,
                wanted,
                wanted.stream()
                        .<Scalar>map(column -> new Scalar.Cell(input.indexOf(column), ValueType.UNKNOWN))
                        .toList());
    }

    private static RowLayout project(RowLayout input, List<Expression> wanted, List<Scalar> columns) {
        return new RowLayout(
                new PlanOperator.Project(
                        input.operator(),
                        columns,
                        wanted.stream().map(Printer::display).toList()),
                wanted);
    }

    private RowLayout onServer(
            RowLayout input, List<Expression> wanted, @Nullable Expression condition, Expression cause) {
        Map<Expression, GatherInput.Field> fields = new LinkedHashMap<>();
        Expression where = condition == null ? null : overFields(condition, input, fields);
        Map<Expression, Expression> computed = new HashMap<>();
        wanted.stream()
                .filter(item -> input.find(item) < 0)
                .forEach(item -> computed.put(item, overFields(item, input, fields)));
        List<Expression> items = new ArrayList<>();
        for (Expression item : wanted) {
            Expression value = computed.get(item);
            items.add(
                    value != null
                            ? value
                            : Column.of(fields.computeIfAbsent(item, _ -> rawField(fields.size()))
                                    .name()));
        }
        if (fields.isEmpty()) {
            fields.put(input.columns().getFirst(), rawField(0));
        }
        String table = planning.newTemporaryTable();
        PlanOperator rows = pick(input, List.copyOf(fields.keySet())).operator();
        GatherInput loaded = new GatherInput(table, rows, List.copyOf(fields.values()), List.of(), List.of(), null);
        Select query = Selects.of(items, List.of(TableExpression.Table.of(TableName.of(table), null)))
                .withWhere(where);
        String reason = "A server works out " + Printer.display(cause);
        return new RowLayout(
                new PlanOperator.Gather(planning.gatherKeyspace(rows), List.of(loaded), query, reason), wanted);
    }

    private static GatherInput.Field rawField(int position) {
        return new GatherInput.Field("c" + position, "longblob", ValueType.UNKNOWN, GatherInput.Form.RAW);
    }

    /** The expression over the temporary table, whose fields grow by what it needs. */
    private Expression overFields(Expression expression, RowLayout input, Map<Expression, GatherInput.Field> fields) {
        if (Expressions.subquery(expression) != null && input.find(expression) < 0) {
            throw new NotStreamable("the subquery across shards in", expression);
        }
        if (looksBehindValues(expression)) {
            throw new NotStreamable("the computing of", expression);
        }
        boolean held = input.find(expression) >= 0 && !(expression instanceof Literal);
        if (!held || (!isAtom(expression) && canRebuild(expression, input))) {
            return expression.mapChildren(child -> overFields(child, input, fields));
        }
        ValueType type = types.of(expression);
        String definition = TypedSql.columnDefinition(type);
        if (definition == null || types.hasHiddenDigits(expression) || planning.holdsJson(expression)) {
            throw new NotStreamable("the computing with", expression);
        }
        return Column.of(fields.computeIfAbsent(
                        expression,
                        _ -> new GatherInput.Field("c" + fields.size(), definition, type, GatherInput.Form.TYPED))
                .name());
    }

    /** Whether the result depends on how a column is defined, which a temporary table of values does not tell. */
    private boolean looksBehindValues(Expression expression) {
        return switch (expression) {
            case Call call when call.name().equals("default") -> true;
            case Is is
            when is.operand() instanceof Column column -> types.of(column).mayHideZeroDate();
            default ->
                References.isJsonCall(expression)
                        && Expressions.find(expression, Column.class).stream()
                                .anyMatch(column -> planning.bound().definitionOf(column) == null);
        };
    }

    private static boolean canRebuild(Expression expression, RowLayout input) {
        return isAtom(expression)
                ? input.find(expression) >= 0
                : Expressions.subquery(expression) == null
                        && expression.children().stream().allMatch(child -> canRebuild(child, input));
    }
}
