package org.shardscope.engine.plan.read;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.bind.Binder;
import org.shardscope.engine.plan.bind.BoundQuery;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.plan.context.Describer;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.context.PlannerKind;
import org.shardscope.engine.plan.context.Store;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.plan.read.attempt.NotStreamable;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.plan.read.attempt.Types;
import org.shardscope.engine.plan.route.Colocation;
import org.shardscope.engine.plan.route.Placement;
import org.shardscope.engine.plan.route.Routing;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Locking;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.SelectItem;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.value.ColumnType;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.ValueType;

/** Plans a query: on the shards as it is if it can be, else with streaming operators, else as a Gather. */
public final class ReadPlanner {
    public static final Set<String> CLOCK_FUNCTIONS = Set.of(
            "now",
            "curdate",
            "curtime",
            "current_date",
            "current_time",
            "current_timestamp",
            "localtime",
            "localtimestamp",
            "unix_timestamp",
            "utc_date",
            "utc_time",
            "utc_timestamp");

    private final Query written;
    private final BoundQuery bound;
    private final PlanContext context;
    private final Supplier<String> asWritten;
    private boolean typesNeedServer;

    private ReadPlanner(Query query, @Nullable String text, PlanContext context) {
        this.written = query;
        this.bound = Binder.bind(query, context);
        this.context = context;
        this.asWritten = () -> text != null ? text : Printer.print(query);
    }

    /** For the rows that a write needs, which v3 has no say in. */
    public static ReadPlan plan(Query query, PlanContext context) {
        return plan(
                query,
                null,
                context.planner() == PlannerKind.LEFT2RIGHT ? context : context.withPlanner(PlannerKind.GEN4));
    }

    /** {@code text}, if given, is SQL that means the query. Shards get it unchanged where they can. */
    public static ReadPlan plan(Query query, @Nullable String text, PlanContext context) {
        return new ReadPlanner(query, text, context).plan();
    }

    /** The routing by which FROM, WHERE and all subqueries run unchanged on the shards; null if there is none. */
    public static @Nullable Routing colocate(Select select, PlanContext context) {
        BoundQuery bound = Binder.bind(select, context);
        Colocation colocation = new Colocation(bound, context);
        Placement placement = bound.query() instanceof Select same ? colocation.ofRows(same) : null;
        return placement != null
                        && (placement.isSingleShard() || AcrossShards.workForOneServer(bound, colocation) == null)
                ? placement.routing()
                : null;
    }

    private ReadPlan plan() {
        Query query = bound.query();
        if (ColumnPlanner.mayServe(bound, context)
                && Rewriter.find(query, Expression.Assign.class).isEmpty()) {
            Planning planning = new Planning(bound, context);
            List<ColumnDefinition> columns = Objects.requireNonNull(describe(planning.types()));
            if (new ColumnPlanner(planning).plan(columns) instanceof PlanOperator root) {
                return new ReadPlan(root, columns, _ -> root, context.catalog(), context.store(), work());
            }
        }
        Colocation colocation = new Colocation(bound, context);
        Placement placement = colocation.of(query);
        if (placement == null || !placement.isSingleShard()) {
            AcrossShards.refuseWhatWouldBeWrong(query);
        }
        if (placement != null && (placement.isSingleShard() || needsNoMerge(query, colocation))) {
            Routing routing = placement.routing();
            var route = new PlanOperator.Route(
                    routing, sqlFor(routing.keyspace().name()), null, List.of(), Locking.of(query));
            return new ReadPlan(route, null, _ -> route, context.catalog(), Store.ROW, work());
        }
        Planning planning = new Planning(bound, context);
        List<ColumnDefinition> columns = describe(planning.types());
        return new ReadPlan(
                byChosenPlanner(planning),
                columns,
                describer -> GatherPlanner.plan(
                        bound, context.withDescriber(describer), "a subquery whose result cannot be bound"),
                context.catalog(),
                Store.ROW,
                work());
    }

    private PlanOperator byChosenPlanner(Planning planning) {
        return switch (context.planner()) {
            case GEN4, LEFT2RIGHT -> streamOrGather(planning);
            case V3 -> RuleBasedPlanner.plan(planning);
            case GEN4FALLBACK -> {
                try {
                    yield streamOrGather(planning);
                } catch (SqlError failure) {
                    yield secondOpinion().orElseThrow(() -> failure);
                }
            }
            case GEN4COMPAREV3 -> {
                PlanOperator gen4 = streamOrGather(planning);
                boolean repeatable = !References.isVolatile(written) && !References.calls(written, CLOCK_FUNCTIONS);
                boolean ordered =
                        written instanceof Select select && !select.orderBy().isEmpty();
                yield secondOpinion()
                        .filter(_ -> repeatable)
                        .<PlanOperator>map(v3 -> new PlanOperator.Compare(
                                gen4, v3, bound.columnNames().size(), ordered, asWritten.get()))
                        .orElse(gen4);
            }
        };
    }

    private Optional<PlanOperator> secondOpinion() {
        try {
            return Optional.of(RuleBasedPlanner.plan(new Planning(bound, context)));
        } catch (SqlError refusal) {
            return Optional.empty();
        }
    }

    private ReadPlan.Work work() {
        if (References.calls(bound.query(), CLOCK_FUNCTIONS)
                || !Rewriter.find(bound.query(), Expression.SystemVariable.class)
                        .isEmpty()) {
            return ReadPlan.Work.READS_CLOCK;
        }
        return bound.sources().size() == 1 && !References.isVolatile(bound.query())
                ? ReadPlan.Work.PLAIN
                : ReadPlan.Work.TIMELESS;
    }

    private boolean needsNoMerge(Query query, Colocation colocation) {
        return query instanceof Select select
                && select.groupBy().isEmpty()
                && Rewriter.find(query, Select.class).stream()
                        .allMatch(part -> part.orderBy().isEmpty())
                && AcrossShards.workForOneServer(bound, colocation) == null;
    }

    private PlanOperator streamOrGather(Planning planning) {
        if (AcrossShards.workForOneServer(bound, planning.colocation()) instanceof String work) {
            return gather(work);
        }
        if (AcrossShards.wouldMoveZeroDateTest(bound, planning.colocation())) {
            return gather("IS NULL on a column that may hold the zero date");
        }
        try {
            PlanOperator plan = planning.withPullouts(new QueryPlanner(planning).plan(bound.query()));
            return typesNeedServer ? gather("a query across keyspaces whose types only it can tell") : plan;
        } catch (NotStreamable reason) {
            return gather(reason.work());
        }
    }

    private PlanOperator gather(String work) {
        return GatherPlanner.plan(bound, context, work);
    }

    private String sqlFor(String keyspace) {
        if (bound.readsAsWrittenIn(keyspace)) {
            return asWritten.get();
        }
        throwProblem();
        return Printer.print(bound.localized(bound.query(), keyspace));
    }

    /** The integers that WHERE compares with columns change no type, so without them an earlier answer may serve. */
    private String sqlToDescribe(String keyspace) {
        return bound.readsAsWrittenIn(keyspace)
                        && written instanceof Select select
                        && select.where() instanceof Expression where
                        && withoutIntegers(where) instanceof Expression plain
                        && !plain.equals(where)
                ? Printer.print(select.withWhere(plain))
                : sqlFor(keyspace);
    }

    private static Expression withoutIntegers(Expression term) {
        if (term instanceof Expression.And) {
            return term.mapChildren(ReadPlanner::withoutIntegers);
        }
        return term instanceof Binary(Operator operator, Column column, Literal value)
                        && operator.isComparison()
                        && value.kind() == Literal.Kind.INTEGER
                ? new Binary(operator, column, Literal.of(0))
                : term;
    }

    /** Has a server check the statement, so that its errors, column names and types are the server's own. */
    private @Nullable List<ColumnDefinition> describe(Types types) {
        Describer describer = context.describer();
        String keyspace = types.keyspaceOf(bound.query());
        List<ColumnDefinition> columns =
                describer == null || keyspace == null ? null : describer.describe(keyspace, sqlToDescribe(keyspace));
        throwProblem();
        if (columns != null && !fitsCatalog(columns)) {
            throw new SqlError(
                    ErrorCode.STALE_PLAN, "A table's columns have just changed on a shard's own server. Try again");
        }
        if (columns != null || describer == null) {
            return columns;
        }
        StandInCheck.run(bound, context, describer);
        return describeAcrossKeyspaces(types);
    }

    /** Whether the server makes of each star what the catalog did. */
    private boolean fitsCatalog(List<ColumnDefinition> described) {
        Select first = written.firstSelect();
        List<String> names = bound.columnNames();
        if (first == null
                || first.items().stream().noneMatch(SelectItem.Star.class::isInstance)
                || names.contains(BoundQuery.ALL_COLUMNS)) {
            return true;
        }
        List<String> told = described.stream().map(ColumnDefinition::name).toList();
        return told.size() == names.size() && (told.equals(names) || !told.containsAll(names));
    }

    private List<ColumnDefinition> describeAcrossKeyspaces(Types types) {
        List<String> names = bound.columnNames();
        List<ValueType> found;
        try {
            found = types.ofColumns(bound.query());
        } catch (NotStreamable _) {
            typesNeedServer = true;
            found = Collections.nCopies(names.size(), ValueType.UNKNOWN);
        }
        List<ColumnDefinition> columns = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            ColumnType type = found.get(i).column();
            // An outer join or another branch of a union may add NULL.
            int flags = type.flags() & ~ColumnType.NOT_NULL_FLAG;
            columns.add(
                    defined(i, new ColumnType(type.type(), type.collationId(), type.length(), flags, type.decimals())));
        }
        return columns;
    }

    /** A result column, with the table that it comes from, if any. */
    private ColumnDefinition defined(int position, ColumnType type) {
        String name = bound.columnNames().get(position);
        return bound.query() instanceof Select select
                        && Selects.expressions(select).get(position) instanceof Expression.Column column
                        && bound.sources().get(column.table()) instanceof Source.Stored stored
                ? new ColumnDefinition(
                        stored.table().keyspace().name(),
                        stored.reference().visibleName(),
                        stored.table().name(),
                        name,
                        column.name(),
                        type)
                : ColumnDefinition.computed(name, type);
    }

    private void throwProblem() {
        SqlError problem = bound.problem();
        // Where all the tables lie together, it does not matter which of them has a column.
        if (problem != null
                && !(problem.is(ErrorCode.GENERAL)
                        && bound.query() instanceof Select select
                        && new Colocation(bound, context).ofRows(select) != null)) {
            throw problem;
        }
    }
}
