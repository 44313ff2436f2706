package org.shardscope.engine.plan.write;

import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.plan.context.PlanDescription;
import org.shardscope.engine.plan.read.ReadPlan;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement.Insert;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/**
 * An INSERT or REPLACE whose rows the engine places.
 *
 * @param statement names every column that the rows give, and has an argument in the place of each subquery
 * @param input gives the rows of INSERT ... SELECT; null if the statement has them
 * @param subqueries gives the one row that the statement's arguments are taken from
 * @param sequence fills the table's auto-increment column
 */
public record InsertPlan(
        WrittenTable target,
        Insert statement,
        @Nullable ReadPlan input,
        @Nullable ReadPlan subqueries,
        @Nullable Table sequence)
        implements WritePlan {

    private static final int ROWS_SHOWN = 10;

    @Override
    public PlanDescription describe() {
        Table table = target.table();
        PlanDescription node = WriteVerb.INSERT
                .node()
                .variant(input == null ? FixedWrite.variant(WriteVerb.INSERT, table) : "Select")
                .keyspace(table.keyspace())
                .with(
                        "InsertIgnore",
                        statement.modifiers().ignore()
                                || !statement.onDuplicate().isEmpty());
        if (statement.source() instanceof Query.Values values && input == null) {
            List<List<Expression>> rows =
                    values.rows().stream().limit(ROWS_SHOWN).toList();
            String more = values.rows().size() > ROWS_SHOWN
                    ? " /* of %d rows */".formatted(values.rows().size())
                    : "";
            node = node.with(
                            "Query",
                            Printer.print(statement.withSource(statement.columns(), Query.Values.of(rows))) + more)
                    .with("VindexValues", vindexValues(rows));
        }
        if (sequence != null) {
            node = node.with("AutoIncrement", "select next :n values from " + Printer.identifier(sequence.name()));
        }
        for (ReadPlan read : reads()) {
            node = node.input(read.describe());
        }
        return node;
    }

    @Override
    public List<ReadPlan> reads() {
        return Stream.concat(Stream.ofNullable(subqueries), Stream.ofNullable(input))
                .toList();
    }

    private Map<String, String> vindexValues(List<List<Expression>> rows) {
        Map<String, String> byVindex = new TreeMap<>();
        for (ColumnVindex vindex : target.table().vindexes()) {
            StringJoiner values = new StringJoiner(", ");
            for (String column : vindex.columns()) {
                int position = positionOf(column, statement);
                rows.forEach(row -> values.add(position < 0 ? "default" : Printer.print(row.get(position))));
            }
            byVindex.put(vindex.vindex().name(), values.toString());
        }
        return byVindex;
    }

    public static SqlError wrongWidth(int row) {
        return new SqlError(ErrorCode.WRONG_VALUE_COUNT, "Column count doesn't match value count at row " + row);
    }

    /** Whether this value of an AUTO_INCREMENT column stands for a new id. */
    public static boolean asksForId(Expression value) {
        return value instanceof Expression.Default
                || (value instanceof Expression.Literal literal
                        && (literal.kind() == Expression.Literal.Kind.NULL
                                || literal.value().equals("0")));
    }

    /** Where a column is in each of the statement's rows, or -1. */
    public static int positionOf(String column, Insert statement) {
        List<String> columns = statement.columns();
        return IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).equalsIgnoreCase(column))
                .findFirst()
                .orElse(-1);
    }

    /**
     * Spells out the columns of an INSERT that goes to a server as it is. Without a list, MySQL leaves an invisible
     * column's computed default at 0, and so gives every row of a keyless table the same hidden key.
     */
    public static Insert withColumnList(Insert insert, Table table) {
        boolean unlisted = insert.columns().isEmpty()
                && insert.source() instanceof Query.Values values
                && !values.rows().getFirst().isEmpty();
        return unlisted && table.schema() != null
                ? insert.withSource(table.visibleColumnNames(), insert.source())
                : insert;
    }
}
