package org.shardscope.engine.plan.read;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.plan.bind.BoundQuery;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.plan.column.NotExact;
import org.shardscope.engine.plan.column.Translation;
import org.shardscope.engine.plan.column.Translator;
import org.shardscope.engine.plan.context.ColumnCatalog;
import org.shardscope.engine.plan.context.ColumnEncoding;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.context.Store;
import org.shardscope.engine.plan.context.StoredColumn;
import org.shardscope.engine.plan.operator.GatherInput;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.plan.operator.Scalar;
import org.shardscope.engine.plan.operator.TableAccess;
import org.shardscope.engine.plan.read.GatherPlanner.Need;
import org.shardscope.engine.plan.read.attempt.NotStreamable;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.plan.read.attempt.Slice;
import org.shardscope.engine.plan.read.rule.Flattener;
import org.shardscope.engine.plan.route.JoinPart;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Locking;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.value.ColumnType;
import org.shardscope.engine.value.ValueType;

/**
 * Plans a query for the column store. Where its SQL is exact, the column store runs the whole query, and each table
 * comes from the store that is cheaper for it. Otherwise, if the client insists, it hands rows to a Gather.
 */
public final class ColumnPlanner {
    private final Planning planning;
    private final BoundQuery bound;
    private final PlanContext context;
    private final StoreCosts costs;

    ColumnPlanner(Planning planning) {
        this.planning = planning;
        this.bound = planning.bound();
        this.context = planning.context();
        this.costs = new StoreCosts(planning);
    }

    /** Whether the column store is worth a thought, told without asking a server. */
    static boolean mayServe(BoundQuery bound, PlanContext context) {
        if (context.store() == Store.ROW
                || context.describer() == null
                || (context.store() == Store.AUTO && context.columns().isEmpty())) {
            return false;
        }
        List<Table> tables = bound.sources().values().stream()
                .filter(Source.Stored.class::isInstance)
                .map(source -> ((Source.Stored) source).table())
                .toList();
        return !tables.isEmpty()
                && Locking.of(bound.query()) == Locking.NONE
                && (context.store() != Store.AUTO
                        || StoreCosts.readsManyRows(bound.query(), tables, context.columns()));
    }

    /** As for a bound query, for one that reads a single table. */
    public static boolean mayServe(Select select, Table table, PlanContext context) {
        return context.store() != Store.AUTO || StoreCosts.readsManyRows(select, List.of(table), context.columns());
    }

    /** Null if the row store should answer. */
    @Nullable
    PlanOperator plan(List<ColumnDefinition> columns) {
        if (context.store() == Store.COLUMN_SCANS) {
            return scans("A server does the computing, as the session's settings or a value need");
        }
        Translation translation;
        try {
            translation = translator()
                    .translate(columns.stream()
                            .map(column -> ValueType.of(column.type(), context.collations()))
                            .toList());
        } catch (NotExact reason) {
            return context.store() == Store.AUTO
                    ? null
                    : scans("A server does what the column store cannot do exactly: " + reason.part());
        } catch (NotStreamable reason) {
            return context.store() == Store.AUTO ? null : scans("A server does " + reason.work());
        }
        List<TableAccess> accesses = new ArrayList<>();
        for (Need need : GatherPlanner.needs(planning)) {
            TableAccess access = cheapest(need, List.copyOf(translation.used().getOrDefault(need.alias(), Set.of())));
            if (access == null) {
                return null;
            }
            accesses.add(access);
        }
        var query = new PlanOperator.ColumnQuery(translation.sql(), translation.outputs(), accesses, costs.ofRowPlan());
        boolean worthIt =
                accesses.stream().anyMatch(access -> access.rows() == null) && query.micros() < query.rowPlanMicros();
        return worthIt || context.store() != Store.AUTO ? sorted(query, translation, columns.size()) : null;
    }

    private Translator translator() {
        return new Translator(bound, context, planning.types()::of);
    }

    private static PlanOperator sorted(PlanOperator query, Translation translation, int width) {
        if (translation.sort().isEmpty()) {
            return query;
        }
        Slice slice = Slice.of(translation.limit());
        PlanOperator sorted = slice.apply(new PlanOperator.Sort(query, translation.sort(), slice.end()));
        return width == translation.outputs().size()
                ? sorted
                : new PlanOperator.Project(
                        sorted,
                        IntStream.range(0, width)
                                .<Scalar>mapToObj(i -> new Scalar.Cell(i, ValueType.UNKNOWN))
                                .toList(),
                        IntStream.range(0, width).mapToObj(Integer::toString).toList());
    }

    /** Null if neither store can give the table at the position of the others. */
    private @Nullable TableAccess cheapest(Need need, List<StoredColumn> columns) {
        Table table = tableOf(need);
        if (context.store() != Store.AUTO) {
            return fromColumns(need, columns);
        }
        boolean held = whyNotHeld(table, columns) == null;
        long rowMicros = costs.ofRowAccess(need);
        long columnMicros = held ? costs.ofColumnScan(table, columns.size()) : 0;
        if (held && columnMicros <= rowMicros) {
            return new TableAccess(need.alias(), table, columns, null, rowMicros, columnMicros);
        }
        // A learner tells whether the table has changed between the two reads, but no cascade shows in the log.
        boolean cascades = table.schema() == null || table.schema().receivesCascades();
        if (cascades) {
            return null;
        }
        List<Expression> items = new ArrayList<>(columns.stream()
                .map(column -> Column.of(need.alias(), column.name()))
                .toList());
        items.add(Literal.of(1));
        JoinPart.Pushed rows = need.filtered(planning, List.of());
        return new TableAccess(
                need.alias(),
                table,
                columns,
                planning.route(rows.placement(), rows.select(items), List.of()),
                rowMicros,
                columnMicros);
    }

    private TableAccess fromColumns(Need need, List<StoredColumn> columns) {
        Table table = tableOf(need);
        if (whyNotHeld(table, columns) instanceof String reason) {
            throw Store.unavailable(reason);
        }
        return new TableAccess(
                need.alias(), table, columns, null, costs.ofRowAccess(need), costs.ofColumnScan(table, columns.size()));
    }

    private @Nullable String whyNotHeld(Table table, List<StoredColumn> columns) {
        ColumnCatalog.Held held = context.columns().find(table);
        if (held == null) {
            return context.columns().whyNot(table);
        }
        return columns.stream()
                .filter(column -> !held.layout().columns().contains(column))
                .findFirst()
                .map(column -> "it does not hold the column " + table + "." + column.name())
                .orElse(null);
    }

    private Table tableOf(Need need) {
        return ((Source.Stored) bound.source(need.alias())).table();
    }

    private PlanOperator scans(String reason) {
        AcrossShards.refuseWhatWouldBeWrong(bound.query());
        // The server gets a view as a derived table, whose order MariaDB ignores.
        Query query = bound.query() instanceof Select select ? Flattener.inheritOrder(select, planning) : bound.query();
        GatherPlanner.Split split =
                GatherPlanner.split(planning, query, (alias, filter) -> filter(alias, filter) != null);
        AcrossShards.refuseWhatNeedsTheRealTable(split.remaining());
        List<GatherInput> inputs = split.needs().stream()
                .map(need -> scan(need, split.remaining()))
                .toList();
        return new PlanOperator.Gather(tableOf(split.needs().getFirst()).keyspace(), inputs, split.remaining(), reason);
    }

    private @Nullable String filter(String alias, Expression condition) {
        try {
            return context.store() == Store.COLUMN_SCANS ? null : translator().filter(alias, condition);
        } catch (NotExact | NotStreamable _) {
            return null;
        }
    }

    private GatherInput scan(Need need, Query remaining) {
        Table table = tableOf(need);
        List<Column> shipped = GatherInputs.columnsOf(need, remaining);
        List<StoredColumn> read = Stream.concat(
                        shipped.stream(),
                        need.filters().stream().flatMap(filter -> Expressions.find(filter, Column.class).stream()))
                .map(column -> StoredColumn.of(table.column(column.name())))
                .distinct()
                .toList();
        TableAccess access = fromColumns(need, read);
        List<StoredColumn> sent = read.subList(0, shipped.size());
        StringJoiner where = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");
        need.filters().forEach(filter -> where.add(filter(need.alias(), filter)));
        // One server reads a table in key order, which shows where SQL leaves the order open.
        String sql = "SELECT %s FROM %s%s ORDER BY %s"
                .formatted(
                        sent.isEmpty()
                                ? "1"
                                : sent.stream().map(StoredColumn::sql).collect(Collectors.joining(", ")),
                        Translator.relation(need.alias()),
                        where,
                        Objects.requireNonNull(context.columns().find(table)).layout().key().stream()
                                .map(StoredColumn::quote)
                                .collect(Collectors.joining(", ")));
        List<ColumnEncoding> outputs = sent.isEmpty()
                ? List.of(new ColumnEncoding.Scaled(0, false))
                : sent.stream()
                        .map(column -> column.encoding(context.collations()))
                        .toList();
        return new GatherInput(
                need.temporaryTable(),
                new PlanOperator.ColumnQuery(sql, outputs, List.of(access), access.rowMicros()),
                sent.isEmpty()
                        ? List.of(GatherInputs.PRESENT)
                        : sent.stream().map(column -> field(table, column)).toList(),
                GatherInputs.indexed(shipped, table, remaining, planning),
                List.of(),
                null);
    }

    /** The column store gives each value as text that its own column reads back, with TIMESTAMP in UTC. */
    private GatherInput.Field field(Table table, StoredColumn column) {
        String charset = column.collation() != null
                ? column.collation().split("_", 2)[0]
                : column.definition().dataType().equals("json") ? "utf8mb4" : "binary";
        ValueType type = column.encoding(context.collations()) instanceof ColumnEncoding.Scaled
                ? ValueType.decimal(0)
                : GatherInputs.asText(charset, ColumnType.TEXT, context);
        return new GatherInput.Field(
                column.name(), GatherInputs.definition(table.column(column.name())), type, GatherInput.Form.TYPED);
    }
}
