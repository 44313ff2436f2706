package org.shardscope.engine.columnar;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.context.ColumnEncoding;
import org.shardscope.engine.plan.context.PackedTimes;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/** A result of the column store, as a server would send it. */
final class ResultRows implements RowStream {
    private final ResultSet result;
    private final List<ColumnEncoding> encodings;

    ResultRows(ResultSet result, List<ColumnEncoding> encodings) {
        this.result = result;
        this.encodings = encodings;
    }

    @Override
    public List<ColumnDefinition> columns() {
        return List.of();
    }

    @Override
    public @Nullable Row next() {
        try {
            if (!result.next()) {
                // The driver takes a failure for the end of the rows. It aborts the transaction, which this shows.
                ColumnDatabase.run(result.getStatement().getConnection(), "SELECT 1");
                return null;
            }
            List<byte @Nullable []> cells = new ArrayList<>(encodings.size());
            for (ColumnEncoding encoding : encodings) {
                int column = cells.size() + 1;
                Object value =
                        encoding == ColumnEncoding.Plain.BYTES ? result.getBytes(column) : result.getObject(column);
                cells.add(value == null ? null : print(encoding, value));
            }
            return Row.of(cells);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Overflows are among these, and a server may well have room for the number. */
    static SqlError failure(SQLException cause) {
        return new SqlError(ErrorCode.COLUMN_STORE_INEXACT, "The column store could not finish: " + cause.getMessage());
    }

    private static byte[] print(ColumnEncoding encoding, Object value) {
        return switch (encoding) {
            case ColumnEncoding.Scaled number ->
                ascii((value instanceof BigInteger wide
                                ? new BigDecimal(wide, number.scale())
                                : BigDecimal.valueOf(((Number) value).longValue(), number.scale()))
                        .toPlainString());
            case ColumnEncoding.DateTime time ->
                ascii(PackedTimes.printDateTime(((Number) value).longValue(), time.fractionDigits()));
            case ColumnEncoding.Text text -> text.collation().characterSet().encode((String) value);
            case ColumnEncoding.Plain.DATE -> ascii(PackedTimes.printDate(((Number) value).intValue()));
            case ColumnEncoding.Plain.DOUBLE -> ascii(value.toString());
            case ColumnEncoding.Plain.BYTES -> (byte[]) value;
        };
    }

    private static byte[] ascii(String text) {
        return text.getBytes(ISO_8859_1);
    }

    @Override
    public void close() {}
}
