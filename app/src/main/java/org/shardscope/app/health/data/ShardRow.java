package org.shardscope.app.health.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.shardscope.client.sql.SqlSession.quoteName;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.literal.ColumnValues;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.ComputedVindex;
import org.shardscope.engine.catalog.vindex.KeyspaceId;
import org.shardscope.engine.catalog.vindex.VindexValue;
import org.shardscope.engine.sql.CellForm;

/** Some cells of one row, as a shard gave them. Text is in UTF-8. */
final class ShardRow {
    private final ShardId shard;
    private final Table table;
    private final List<Column> columns;
    private final byte[] @Nullable [] cells;

    ShardRow(ShardId shard, Table table, List<Column> columns, byte[] @Nullable [] cells) {
        this.shard = shard;
        this.table = table;
        this.columns = columns;
        this.cells = cells;
    }

    ShardId shard() {
        return shard;
    }

    Table table() {
        return table;
    }

    List<Column> columns() {
        return columns;
    }

    byte @Nullable [] cell(Column column) {
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).isNamed(column.name())) {
                return cells[i];
            }
        }
        throw new IllegalArgumentException(column.name() + " was not read");
    }

    /** Empty if one is NULL, which no key compares. */
    Optional<List<byte[]>> cells(List<Column> wanted) {
        List<byte[]> found = new ArrayList<>(wanted.size());
        for (Column column : wanted) {
            byte[] cell = cell(column);
            if (cell == null) {
                return Optional.empty();
            }
            found.add(cell);
        }
        return Optional.of(found);
    }

    /** Where the primary vindex puts the row, or empty if that gives no place. Its columns must have been read. */
    Optional<KeyspaceId> keyspaceId() {
        ColumnVindex primary = table.primaryVindex();
        List<VindexValue> values = new ArrayList<>();
        for (String name : primary.columns()) {
            Column column = table.column(name);
            byte[] cell = cell(column);
            values.add(cell == null ? VindexValue.NULL : ColumnValues.of(column).ofCell(cell));
        }
        return Optional.ofNullable(((ComputedVindex) primary.vindex()).map(values));
    }

    /** A condition for this row, for as long as these cells stay as they are. */
    String condition() {
        return condition(columns);
    }

    String condition(List<Column> some) {
        return some.stream().map(column -> CellSql.equal(column, cell(column))).collect(joining(" AND "));
    }

    /** Of a row that was read whole. */
    String insert(Table into) {
        return "INSERT INTO %s (%s) VALUES (%s);"
                .formatted(
                        quoteName(into.name()),
                        columns.stream().map(CellSql::name).collect(joining(", ")),
                        columns.stream()
                                .map(column -> CellSql.literal(column, cell(column)))
                                .collect(joining(", ")));
    }

    /** Whether it has a zero in a date or for an id, which the usual modes refuse or replace. */
    boolean hasZeroes() {
        return columns.stream()
                .anyMatch(column -> cell(column) instanceof byte[] cell
                        && (column.autoIncrement()
                                ? new String(cell, UTF_8).equals("0")
                                : CellForm.ofDataType(column.dataType()) == CellForm.TEMPORAL
                                        && new String(cell, UTF_8).contains("-00")));
    }

    String delete() {
        return "DELETE FROM %s WHERE %s;".formatted(quoteName(table.name()), condition());
    }

    @Override
    public String toString() {
        return shownBy(columns);
    }

    String shownBy(List<Column> some) {
        return some.stream()
                        .distinct()
                        .filter(column -> !column.isExpression())
                        .map(column ->
                                column.name() + " = " + Ascii.truncate(CellSql.literal(column, cell(column)), 80, "…"))
                        .collect(joining(", "))
                + (table.keyspace().sharded() ? " on " + shard.name() : "");
    }
}
