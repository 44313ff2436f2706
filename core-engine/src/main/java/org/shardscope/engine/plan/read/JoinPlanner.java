package org.shardscope.engine.plan.read;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.bind.BoundQuery;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.plan.operator.ComparisonKey;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.plan.operator.Scalar;
import org.shardscope.engine.plan.read.JoinOrder.Step;
import org.shardscope.engine.plan.read.attempt.NotStreamable;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.plan.read.attempt.RowLayout;
import org.shardscope.engine.plan.read.attempt.Types;
import org.shardscope.engine.plan.read.rule.FetchInBatches;
import org.shardscope.engine.plan.read.rule.LeftRowsNarrowRight;
import org.shardscope.engine.plan.route.JoinGraph.JoinKind;
import org.shardscope.engine.plan.route.JoinPart;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Tuple;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Query.With;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.TableExpression.Derived;

/** Plans the joins of one group of parts that the shards cannot join themselves. */
final class JoinPlanner {
    /** A step's conditions, split into pairs of equal keys and the rest. */
    private record Split(List<Expression> leftKeys, List<Expression> rightKeys, List<Expression> rest) {}

    private final Planning planning;
    private final Types types;
    private final Projector projector;
    private final List<Step> steps;
    private final @Nullable FetchInBatches limit;
    private final FetchInBatches.@Nullable Driver driver;
    private final List<Set<Expression>> needs = new ArrayList<>();

    private JoinPlanner(Planning planning, JoinPart.Group group, @Nullable FetchInBatches limit) {
        this.planning = planning;
        this.types = planning.types();
        this.projector = new Projector(planning);
        this.limit = limit;
        JoinOrder.Chosen order = new JoinOrder(planning, group).choose(limit);
        this.steps = order.steps();
        this.driver = order.driver();
        steps.forEach(_ -> needs.add(new LinkedHashSet<>()));
    }

    /** The part's rows that pass the conditions, with at least the wanted columns. */
    static RowLayout produce(Planning planning, JoinPart part, List<Expression> wanted) {
        return new Projector(planning).select(inputsFor(planning, part, wanted, null), wanted, List.of());
    }

    /** As {@link #produce}, with columns from which a {@link Projector} can work out the wanted ones. */
    static RowLayout inputsFor(
            Planning planning, JoinPart part, List<Expression> wanted, @Nullable FetchInBatches limit) {
        return switch (part) {
            case JoinPart.Pushed pushed
            when wanted.stream().allMatch(column -> planning.canCompute(pushed, column)) -> {
                List<Expression> columns = wanted.isEmpty()
                        ? List.of(Literal.of(1))
                        : wanted.stream().distinct().toList();
                yield new RowLayout(planning.route(pushed.placement(), pushed.select(columns), List.of()), columns);
            }
            case JoinPart.Computed(Derived derived)
            when References.freeAliases(derived).isEmpty() -> {
                List<String> names = ((Source.Nested) planning.bound().source(derived.alias())).columns();
                List<Expression> columns = names.stream()
                        .<Expression>map(name -> Column.of(derived.alias(), name))
                        .toList();
                if (names.contains(BoundQuery.ALL_COLUMNS)) {
                    throw new NotStreamable("the reading of a derived table whose columns are unknown");
                }
                yield new RowLayout(derivedRows(planning, derived.query()), columns);
            }
            case JoinPart.Group group -> new JoinPlanner(planning, group, limit).plan(wanted);
            default -> throw new NotStreamable("a subquery that names an outer table and reads other shards");
        };
    }

    /** A page that needs a server gets a Gather of its own, whose batches can grow until the page is full. */
    private static PlanOperator derivedRows(Planning planning, Query query) {
        try {
            return planning.attempt(() -> new QueryPlanner(planning).plan(query));
        } catch (NotStreamable reason) {
            if (query instanceof Select page
                    && !page.from().isEmpty()
                    && FetchInBatches.of(planning, page) != null
                    && Rewriter.find(page, With.class).isEmpty()) {
                return GatherPlanner.plan(planning, query, reason.work());
            }
            throw reason;
        }
    }

    private RowLayout plan(List<Expression> wanted) {
        List<Split> splits = new ArrayList<>();
        for (int i = 0; i < steps.size(); i++) {
            splits.add(split(i));
            steps.get(i).thenFilter().forEach(term -> need(term, -1));
        }
        wanted.forEach(column -> need(column, -1));
        JoinPart first = steps.getFirst().part();
        RowLayout joined = limit != null && driver != null
                ? limit.read((JoinPart.Pushed) first, driver, List.copyOf(needs.getFirst()))
                : produce(planning, first, List.copyOf(needs.getFirst()));
        for (int i = 0; i < steps.size(); i++) {
            joined = i == 0 ? joined : join(joined, i, splits.get(i));
            joined = projector.filter(joined, steps.get(i).thenFilter());
        }
        return joined;
    }

    private Split split(int step) {
        Split split = new Split(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (Expression term : steps.get(step).on()) {
            if (!(term instanceof Binary(Operator operator, Expression a, Expression b)
                    && operator == Operator.EQUAL
                    && (addKeys(split, step, a, b) || addKeys(split, step, b, a)))) {
                split.rest().add(term);
                need(term, step);
            }
        }
        return split;
    }

    private boolean addKeys(Split split, int step, Expression left, Expression right) {
        int leftOwner = ownerOf(left, step);
        if (leftOwner < 0
                || leftOwner >= step
                || ownerOf(right, step) != step
                || !isKey(left)
                || !isKey(right)
                || !types.of(left).comparesLike(types.of(right))) {
            return false;
        }
        split.leftKeys().add(left);
        split.rightKeys().add(right);
        needs.get(leftOwner).add(left);
        needs.get(step).add(right);
        return true;
    }

    private boolean isKey(Expression expression) {
        return !(expression instanceof Tuple || expression instanceof Literal) && !types.hasHiddenDigits(expression);
    }

    /** Notes what the parts must give for the expression. {@code joining} is the step whose ON it is in, or -1. */
    private void need(Expression expression, int joining) {
        for (Expression input : projector.inputsOf(expression, part -> ownerOf(part, joining) >= 0, List.of())) {
            int owner = ownerOf(input, joining);
            if (owner < 0) {
                throw new NotStreamable("the finding of", input);
            }
            needs.get(owner).add(input);
        }
    }

    /** The step whose part can compute the expression on its own, or -1. */
    private int ownerOf(Expression expression, int joining) {
        if (References.isVolatile(expression)) {
            return -1;
        }
        Set<String> aliases = References.freeAliases(expression);
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            if (step.part().aliases().containsAll(aliases)) {
                boolean computes = step.part() instanceof JoinPart.Pushed pushed
                        ? planning.canCompute(pushed, expression)
                        : expression instanceof Column;
                boolean survivesJoin =
                        step.kind() == JoinKind.INNER || i == joining || Projector.isNullForNullRow(expression);
                return computes && survivesJoin ? i : -1;
            }
        }
        return -1;
    }

    private RowLayout join(RowLayout left, int index, Split split) {
        Step step = steps.get(index);
        var narrowed = new LeftRowsNarrowRight(planning, left, step.leftRows(), step.part()).by(step.on());
        JoinPart part = narrowed.right();
        RowLayout right = produce(planning, part, List.copyOf(needs.get(index)));
        boolean onlyTested = step.kind() == JoinKind.SEMI || step.kind() == JoinKind.ANTI;
        if (onlyTested && split.rest().isEmpty() && part instanceof JoinPart.Pushed pushed) {
            // One row for each key is enough.
            right = right.under(planning.route(
                    pushed.placement(), pushed.select(right.columns()).withDistinct(true), List.of()));
        }

        List<Expression> both = new ArrayList<>(left.columns());
        both.addAll(right.columns());
        Expression rest = Expressions.and(split.rest());
        Scalar residual = rest == null ? null : new ScalarCompiler(types, both).predicate(rest);
        if (rest != null && residual == null) {
            throw new NotStreamable("the join across shards on", rest);
        }
        Expression on = Expressions.and(step.on());
        var matching = new PlanOperator.Matching(
                keys(left, split.leftKeys()),
                keys(right, split.rightKeys()),
                residual,
                narrowed.passed(),
                on == null ? "" : Printer.display(on));
        var join = new PlanOperator.Join(
                step.kind(), left.operator(), right.operator(), right.columns().size(), matching);

        List<Expression> columns = new ArrayList<>(left.columns());
        switch (step.kind()) {
            case INNER -> columns.addAll(right.columns());
            case LEFT ->
                right.columns()
                        .forEach(column ->
                                columns.add(Projector.isNullForNullRow(column) ? column : RowLayout.UNUSABLE));
            case SEMI, ANTI -> {}
        }
        return new RowLayout(join, columns);
    }

    private List<ComparisonKey> keys(RowLayout layout, List<Expression> expressions) {
        return expressions.stream()
                .map(key -> ComparisonKey.ascending(layout.indexOf(key), types.of(key)))
                .toList();
    }
}
