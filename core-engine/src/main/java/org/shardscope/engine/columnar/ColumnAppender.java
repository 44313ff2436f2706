package org.shardscope.engine.columnar;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.CharacterSet;
import org.shardscope.collations.Collation;
import org.shardscope.collations.Collations;
import org.shardscope.engine.plan.context.ColumnEncoding;
import org.shardscope.engine.plan.context.PackedTimes;
import org.shardscope.engine.plan.context.StoredColumn;
import org.shardscope.engine.wire.Row;

/** Appends rows, given in the server's text, to a table of the column store. */
final class ColumnAppender implements AutoCloseable {
    /** A value that would not come back as it went in. */
    static final class Unstorable extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Unstorable(String column) {
            super("has a value in " + column + " that the column store cannot hold");
        }
    }

    private final DuckDBAppender appender;
    private final List<StoredColumn> columns;
    private final List<ColumnEncoding> encodings;

    ColumnAppender(DuckDBConnection connection, String table, List<StoredColumn> columns, Collations collations)
            throws SQLException {
        this.appender = connection.createAppender(table);
        this.columns = columns;
        this.encodings =
                columns.stream().map(column -> column.encoding(collations)).toList();
    }

    /** The column list of CREATE TABLE. The last column is there so that the list is never empty. */
    static String definition(List<StoredColumn> columns, Collations collations) {
        StringBuilder list = new StringBuilder("(");
        for (StoredColumn column : columns) {
            ColumnEncoding encoding = column.encoding(collations);
            list.append(column.sql()).append(' ').append(encoding.sqlType()).append(", ");
            if (encoding instanceof ColumnEncoding.Text text && text.keyed()) {
                list.append(column.keySql()).append(" BLOB, ");
            }
        }
        return list + "\"#\" BOOLEAN)";
    }

    /** {@code cells} gives the place in the row of each of this table's columns. */
    void write(Row row, int[] cells) throws SQLException {
        // A row cannot be left half written, so its values are all made first.
        List<@Nullable Object> values = new ArrayList<>(2 * cells.length);
        for (int i = 0; i < cells.length; i++) {
            byte[] cell = row.bytes(cells[i]);
            ColumnEncoding encoding = encodings.get(i);
            try {
                values.add(cell == null ? null : value(encoding, cell));
            } catch (NumberFormatException | ArithmeticException | IndexOutOfBoundsException _) {
                throw new Unstorable(columns.get(i).name());
            }
            if (encoding instanceof ColumnEncoding.Text(Collation collation, boolean keyed) && keyed) {
                values.add(cell == null ? null : collation.equalityKey(cell));
            }
        }
        appender.beginRow();
        for (Object value : values) {
            switch (value) {
                case null -> appender.appendNull();
                case Long number -> appender.append(number);
                case Integer number -> appender.append(number);
                case Double number -> appender.append(number);
                case BigInteger number -> appender.append(number);
                case String text -> appender.append(text);
                default -> appender.append((byte[]) value);
            }
        }
        appender.appendNull().endRow();
    }

    private static Object value(ColumnEncoding encoding, byte[] cell) {
        return switch (encoding) {
            case ColumnEncoding.Scaled(int scale, boolean wide) -> {
                BigDecimal digits = new BigDecimal(new String(cell, ISO_8859_1)).movePointRight(scale);
                yield wide ? (Object) digits.toBigIntegerExact() : (Object) digits.longValueExact();
            }
            case ColumnEncoding.DateTime _ -> PackedTimes.dateTime(new String(cell, ISO_8859_1));
            case ColumnEncoding.Text text -> text(text.collation().characterSet(), cell);
            case ColumnEncoding.Plain.DATE -> PackedTimes.date(new String(cell, ISO_8859_1));
            case ColumnEncoding.Plain.DOUBLE -> Double.valueOf(new String(cell, ISO_8859_1));
            case ColumnEncoding.Plain.BYTES -> cell;
        };
    }

    private static String text(CharacterSet charset, byte[] cell) {
        int high = 0;
        for (byte unit : cell) {
            high |= unit;
        }
        if (high >= 0) {
            return new String(cell, ISO_8859_1);
        }
        String text = charset.decode(cell);
        if (!UTF_8.newEncoder().canEncode(text) || !Arrays.equals(charset.encode(text), cell)) {
            throw new NumberFormatException("not text");
        }
        return text;
    }

    @Override
    public void close() throws SQLException {
        appender.close();
    }
}
