package org.shardscope.engine.plan.read.attempt;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.plan.bind.BoundQuery;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.operator.ComparisonKey;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.plan.operator.ValueList;
import org.shardscope.engine.plan.route.Colocation;
import org.shardscope.engine.plan.route.JoinPart;
import org.shardscope.engine.plan.route.Placement;
import org.shardscope.engine.plan.route.Routing;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Argument;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Locking;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.SelectItem;
import org.shardscope.engine.sql.TableExpression.Derived;
import org.shardscope.engine.value.ValueType;

/** What the steps of one attempt to plan a statement share. */
public final class Planning {
    private record Subplan(PlanOperator.Pullout.Use use, PlanOperator operator, List<ValueList> arguments) {}

    private final BoundQuery bound;
    private final PlanContext context;
    private final Colocation colocation;
    private final Types types;
    private final List<Subplan> pulledOut = new ArrayList<>();
    private final Set<String> argumentNames = new HashSet<>();
    private final Locks locks;
    private final Map<String, Source> sources;
    private final Estimates estimates = new Estimates(this);
    private int temporaryTables;

    public Planning(BoundQuery bound, PlanContext context) {
        this.sources = new LinkedHashMap<>(bound.sources());
        this.bound = new BoundQuery(
                bound.query(),
                bound.columnNames(),
                sources,
                bound.writtenNames(),
                bound.problem(),
                bound.reachesOutward());
        this.context = context;
        this.colocation = new Colocation(this.bound, context);
        this.types = new Types(this.bound, context);
        this.locks = new Locks(bound.query());
    }

    public BoundQuery bound() {
        return bound;
    }

    public PlanContext context() {
        return context;
    }

    public Colocation colocation() {
        return colocation;
    }

    public Types types() {
        return types;
    }

    public Estimates estimates() {
        return estimates;
    }

    public boolean canCompute(JoinPart.Pushed part, Expression expression) {
        return part.placement().equals(colocation.absorb(part.placement(), expression));
    }

    /** Whether at most one row of a stored table has given values in these columns, on all its shards together. */
    public boolean identifiesRow(String alias, List<Expression> columns) {
        if (!(sources.get(alias) instanceof Source.Stored stored
                && stored.table().schema() instanceof TableSchema schema)) {
            return false;
        }
        Placement rows = Objects.requireNonNull(colocation.ofRows(Selects.of(List.of(), List.of(stored.reference()))));
        return (rows.isSingleShard() || rows.keepsTogether(columns))
                && schema.hasUniqueKeyAmong(name -> columns.contains(Column.of(alias, name))
                        && !stored.table().column(name).nullable());
    }

    public static Column columnOf(Derived added, int position) {
        return Column.of(added.alias(), "c" + position);
    }

    /** A derived table that a rule adds to the statement: some values of the rows of a query. */
    public Derived newDerivedTable(List<Expression> values, Select rows) {
        List<String> names =
                IntStream.range(0, values.size()).mapToObj(i -> "c" + i).toList();
        Select query = rows.withItems(IntStream.range(0, values.size())
                .mapToObj(i -> SelectItem.of(values.get(i), names.get(i)))
                .toList());
        int number = 1;
        while (sources.containsKey("_vt_sub" + number)) {
            number++;
        }
        Derived table = Derived.of(query, "_vt_sub" + number);

        sources.put(table.alias(), new Source.Nested(table, names));
        return table;
    }

    public PlanOperator.Route route(Placement placement, Query query, List<ComparisonKey> order) {
        Routing routing = placement.routing();
        Query locking = query instanceof Select select
                ? select.withLock(locks.of(select)).withOptions(portableOptions(select))
                : query;
        Query local = bound.localized(locking, routing.keyspace().name());
        boolean hasArguments = !Rewriter.find(local, Argument.class).isEmpty();
        return new PlanOperator.Route(
                routing, Printer.print(local), hasArguments ? local : null, order, Locking.of(local));
    }

    /** The other options are allowed only on a statement's first SELECT, or speak of its whole result. */
    public static List<String> portableOptions(Select select) {
        return select.options().stream().filter("straight_join"::equals).toList();
    }

    public Argument newArgument(String hint, ValueType type) {
        String base = hint.replaceAll("\\W", "_");
        String name = base;
        for (int copy = 2; !argumentNames.add(name); copy++) {
            name = base + copy;
        }
        Argument argument = new Argument(name);
        types.declare(argument, type);
        return argument;
    }

    public String newTemporaryTable() {
        return "_vt_gather_" + ++temporaryTables;
    }

    public Keyspace gatherKeyspace(PlanOperator input) {
        return input.find(PlanOperator.Route.class)
                .findFirst()
                .orElseThrow()
                .routing()
                .keyspace();
    }

    /** MariaDB's JSON is text that JSON functions treat apart, which only its column's definition tells. */
    public boolean holdsJson(Expression expression) {
        return bound.ingredients(expression).stream().anyMatch(part -> switch (part) {
                    case Column column ->
                        bound.definitionOf(column) instanceof org.shardscope.engine.catalog.schema.Column stored
                                && stored.dataType().equals("json");
                    default -> References.isJsonCall(part);
                })
                && types.of(expression).isString();
    }

    public void pullOut(PlanOperator.Pullout.Use use, PlanOperator subquery, List<ValueList> arguments) {
        pulledOut.add(new Subplan(use, subquery, arguments));
    }

    /** A step that gives up leaves none of the subqueries that it had pulled out. */
    public PlanOperator attempt(Supplier<PlanOperator> step) {
        int before = pulledOut.size();
        try {
            return step.get();
        } catch (NotStreamable reason) {
            pulledOut.subList(before, pulledOut.size()).clear();
            throw reason;
        }
    }

    /** All subqueries run before the first row is sent, so the statement can still change to its fallback. */
    public PlanOperator withPullouts(PlanOperator body) {
        PlanOperator plan = body;
        for (Subplan subplan : pulledOut.reversed()) {
            plan = new PlanOperator.Pullout(subplan.use(), subplan.operator(), subplan.arguments(), plan);
        }
        return plan;
    }
}
