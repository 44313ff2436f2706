package org.shardscope.engine.plan.read;

import java.util.List;
import java.util.Objects;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.plan.bind.BoundQuery;
import org.shardscope.engine.plan.context.ColumnCatalog;
import org.shardscope.engine.plan.context.Describer;
import org.shardscope.engine.plan.read.GatherPlanner.Need;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.plan.route.JoinPart;
import org.shardscope.engine.plan.route.Placement;
import org.shardscope.engine.plan.route.Routing;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Between;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.InList;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;

/** What each store would take to read a query's tables, in rough microseconds. */
final class StoreCosts {
    /** Below this a server has scanned a table before the column store has its read index. */
    private static final long FEW_ROWS = 10_000;

    private static final double ROW_EXAMINED = 0.3;
    private static final double ROW_SHIPPED = 2;
    /** In a join across shards, a row goes to the gateway and its key goes back to the shards. */
    private static final double ROW_JOINED = 6;

    private static final long ROW_ACCESS = 1_500;
    private static final double COLUMN_VALUE = 0.002;

    private final Planning planning;
    private final Describer describer;

    StoreCosts(Planning planning) {
        this.planning = planning;
        this.describer = Objects.requireNonNull(planning.context().describer());
    }

    /** Spares the short reads of an application any question to a server. */
    static boolean readsManyRows(Query query, List<Table> tables, ColumnCatalog columns) {
        if (tables.stream()
                .noneMatch(
                        table -> columns.find(table) instanceof ColumnCatalog.Held held && held.rows() >= FEW_ROWS)) {
            return false;
        }
        return !(tables.size() == 1
                && query instanceof Select select
                && tables.getFirst().schema() instanceof TableSchema schema
                && schema.primaryKey().size() == 1
                && Expressions.conjuncts(select.where()).stream()
                        .anyMatch(term -> findsFewKeys(term, schema.primaryKey().getFirst())));
    }

    private static boolean findsFewKeys(Expression term, String key) {
        if (term.children().isEmpty()
                || !(term.children().getFirst() instanceof Column column
                        && column.name().equals(key))) {
            return false;
        }
        return switch (term) {
            case Binary binary -> binary.operator() == Operator.EQUAL;
            case InList in -> !in.negated();
            case Between(var _, boolean negated, Literal low, Literal high) ->
                !negated
                        && low.isNumber()
                        && high.isNumber()
                        && Double.parseDouble(high.value()) - Double.parseDouble(low.value()) < FEW_ROWS;
            default -> false;
        };
    }

    /** The whole query on the row store, by what one shard expects to examine. */
    long ofRowPlan() {
        BoundQuery bound = planning.bound();
        String keyspace = planning.types().keyspaceOf(bound.query());
        if (keyspace == null) {
            return GatherPlanner.needs(planning).stream()
                    .mapToLong(this::ofRowAccess)
                    .sum();
        }
        Placement placement = planning.colocation().of(bound.query());
        int shards = placement != null && placement.isSingleShard()
                ? 1
                : planning.context().catalog().keyspace(keyspace).shards().size();
        boolean joinsAcrossShards = placement == null
                && bound.sources().size() > 1
                && !(bound.query() instanceof Select select
                        && planning.colocation().ofRows(select) != null);
        return (long) ((joinsAcrossShards ? ROW_JOINED : ROW_EXAMINED)
                * shards
                * describer.estimateRows(keyspace, Printer.print(bound.localized(bound.query(), keyspace))));
    }

    /** One table's rows, found by an index or a scan and sent to the column store. */
    long ofRowAccess(Need need) {
        JoinPart.Pushed part = need.filtered(planning, List.of());
        Routing routing = part.placement().routing();
        String keyspace = routing.keyspace().name();
        String sql = Printer.print(planning.bound().localized(part.select(List.of(Literal.of(1))), keyspace));
        int shards = routing.isSingleShard() ? 1 : routing.keyspace().shards().size();
        return ROW_ACCESS + (long) (ROW_SHIPPED * shards * describer.estimateRows(keyspace, sql));
    }

    long ofColumnScan(Table table, int columns) {
        return 1
                + (long) (COLUMN_VALUE
                        * Math.max(1, columns)
                        * Objects.requireNonNull(planning.context().columns().find(table))
                                .rows());
    }
}
