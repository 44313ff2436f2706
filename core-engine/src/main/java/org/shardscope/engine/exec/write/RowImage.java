package org.shardscope.engine.exec.write;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.literal.ColumnValues;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.vindex.VindexValue;
import org.shardscope.engine.plan.write.ExactValues;
import org.shardscope.engine.plan.write.WrittenTable;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/** Some or all columns of a table's row, as a server sent them. */
record RowImage(Row row, Layout layout) {
    /** Where a table's columns are in a result: one after another, from {@code offset} on. */
    record Layout(CellLiterals cells, List<Column> columns, int offset) {
        int indexOf(Column column) {
            int index = columns.indexOf(column);
            if (index < 0) {
                throw new IllegalArgumentException(column.name() + " was not read");
            }
            return offset + index;
        }
    }

    /** The select list that {@link #readAll} expects. */
    static String selectList(List<Column> columns) {
        return columns.stream()
                .map(column -> column.isExpression()
                        ? column.name()
                        : Printer.print(ExactValues.ofColumn(Expression.Column.of(column.name()), column)))
                .collect(Collectors.joining(", "));
    }

    static List<RowImage> readAll(RowStream result, List<Column> columns, WrittenTable target) {
        Layout layout = new Layout(new CellLiterals(result.columns(), target), columns, 0);
        return result.toList().stream().map(row -> new RowImage(row, layout)).toList();
    }

    boolean isNull(Column column) {
        return row.isNull(layout.indexOf(column));
    }

    boolean hasNull(List<Column> columns) {
        return columns.stream().anyMatch(this::isNull);
    }

    byte @Nullable [] bytes(Column column) {
        return row.bytes(layout.indexOf(column));
    }

    Literal literal(Column column) {
        return isInvalidMember(column) ? Literal.of(0) : layout.cells().literal(row, layout.indexOf(column));
    }

    private boolean isInvalidMember(Column column) {
        return column.dataType().equals("enum")
                && ExactValues.isInvalidMember(layout.cells().utf8(row, layout.indexOf(column)), column);
    }

    List<Literal> literals(List<Column> columns) {
        return columns.stream().map(this::literal).toList();
    }

    List<Literal> searchLiterals(List<Column> columns) {
        return columns.stream()
                .map(column -> layout.cells().searchLiteral(row, layout.indexOf(column)))
                .toList();
    }

    VindexValue vindexValue(Column column) {
        byte[] cell = isInvalidMember(column) ? new byte[0] : layout.cells().utf8(row, layout.indexOf(column));
        return ColumnValues.ofCell(column, cell);
    }

    /** Equal for two rows exactly when a unique key on these columns finds them equal. */
    List<String> equalityKey(List<Column> columns) {
        return columns.stream()
                .map(column -> layout.cells().equalityKey(row, layout.indexOf(column)))
                .toList();
    }

    boolean sameAs(RowImage other, Column column) {
        return Arrays.equals(bytes(column), other.bytes(column));
    }

    /** The values as a server quotes them in an error. */
    String quote(List<Column> columns) {
        return columns.stream().map(column -> vindexValue(column).toString()).collect(Collectors.joining("-"));
    }
}
