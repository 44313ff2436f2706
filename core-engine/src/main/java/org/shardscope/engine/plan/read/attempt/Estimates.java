package org.shardscope.engine.plan.read.attempt;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.plan.context.Describer;
import org.shardscope.engine.plan.route.JoinPart;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.And;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.InList;
import org.shardscope.engine.sql.Expression.Like;
import org.shardscope.engine.sql.Expression.Or;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Printer;

/** Rough row counts, good enough to tell a small side of a join from a large one. */
public final class Estimates {
    private static final double UNKNOWN_TABLE_ROWS = 100;
    private static final double EQUALITY_SHARE = 0.1;
    private static final double OTHER_FILTER_SHARE = 0.4;
    private static final double ROWS_PER_REPEATED_KEY = 10;

    private final Planning planning;
    private final Map<Table, Double> tableRows = new HashMap<>();

    public Estimates(Planning planning) {
        this.planning = planning;
    }

    public double rows(JoinPart part) {
        return Math.max(1, unfiltered(part) * share(part));
    }

    /** How many rows the shards look at to find those with some values of the columns, if no index helps. */
    public double scanned(JoinPart part, List<Column> keys) {
        boolean indexed = keys.stream()
                .anyMatch(key -> planning.bound().sources().get(key.table()) instanceof Source.Stored stored
                        && stored.table().schema() instanceof TableSchema schema
                        && schema.keys().stream()
                                .anyMatch(index -> !index.columns().isEmpty()
                                        && index.columns().getFirst().equals(key.name())));
        return indexed
                        || (part instanceof JoinPart.Pushed pushed
                                && !pushed.placement().routing().isScatter())
                ? 0
                : unfiltered(part);
    }

    /** How many of the part's rows one value of the columns finds. */
    public double matchesPerKey(JoinPart part, List<Column> keys) {
        double best = ROWS_PER_REPEATED_KEY;
        for (Column key : keys) {
            if (planning.bound().sources().get(key.table()) instanceof Source.Stored stored
                    && isUnique(stored.table(), key.table(), keys)) {
                best = Math.min(best, unfiltered(part) / rows(stored.table()));
            }
        }
        return Math.min(best * share(part), rows(part));
    }

    private static boolean isUnique(Table table, @Nullable String alias, List<Column> keys) {
        TableSchema schema = table.schema();
        return schema != null
                && schema.keys().stream()
                        .anyMatch(key -> key.unique()
                                && key.columns().stream().allMatch(column -> keys.contains(Column.of(alias, column))));
    }

    /** Tables that lie together are mostly joined along a foreign key, which gives as many rows as the largest has. */
    private double unfiltered(JoinPart part) {
        return part.aliases().stream()
                .mapToDouble(alias -> planning.bound().source(alias) instanceof Source.Stored stored
                        ? rows(stored.table())
                        : UNKNOWN_TABLE_ROWS)
                .max()
                .orElse(1);
    }

    private double share(JoinPart part) {
        double share = 1;
        for (Expression filter : part instanceof JoinPart.Pushed pushed ? pushed.filters() : List.<Expression>of()) {
            if (References.freeAliases(filter).size() == 1) {
                share *= shareOf(filter);
            }
        }
        return share;
    }

    private double shareOf(Expression filter) {
        if (filter instanceof Or or) {
            return Math.min(1, or.terms().stream().mapToDouble(this::shareOf).sum());
        }
        if (filter instanceof And and) {
            return and.terms().stream().mapToDouble(this::shareOf).reduce(1, (a, b) -> a * b);
        }
        if (filter instanceof Binary(Operator operator, Expression left, Expression _) && operator == Operator.EQUAL) {
            return left instanceof Column column
                            && planning.bound().sources().get(column.table()) instanceof Source.Stored stored
                            && isUnique(stored.table(), column.table(), List.of(column))
                    ? 1 / rows(stored.table())
                    : EQUALITY_SHARE;
        }
        return filter instanceof InList || filter instanceof Like ? EQUALITY_SHARE * 2 : OTHER_FILTER_SHARE;
    }

    private double rows(Table table) {
        Describer describer = planning.context().describer();
        return describer == null
                ? UNKNOWN_TABLE_ROWS
                : tableRows.computeIfAbsent(table, _ -> {
                    int shards =
                            table.kind() == Table.Kind.ORDINARY ? table.shards().size() : 1;
                    return Math.max(
                            1.0,
                            (double) shards
                                    * describer.estimateRows(
                                            table.keyspace().name(),
                                            "SELECT * FROM " + Printer.identifier(table.name())));
                });
    }
}
