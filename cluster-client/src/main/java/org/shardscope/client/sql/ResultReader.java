package org.shardscope.client.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mysql.cj.MysqlType;
import com.mysql.cj.jdbc.result.ResultSetInternalMethods;
import com.mysql.cj.result.Field;
import java.nio.charset.Charset;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a result as the bytes that the server sent: the driver's own getString reformats numbers and times. */
final class ResultReader {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private ResultReader() {}

    static SqlResult.Rows read(ResultSet result, int maxRows) throws SQLException {
        Field[] fields = result.unwrap(ResultSetInternalMethods.class)
                .getColumnDefinition()
                .getFields();
        List<Column> columns = new ArrayList<>();
        for (Field field : fields) {
            columns.add(new Column(field.getName(), field.getMysqlType().getName(), kind(field.getMysqlType())));
        }
        List<List<@Nullable String>> rows = new ArrayList<>();
        long chars = 0;
        long total = 0;
        while (result.next()) {
            total++;
            if (rows.size() >= maxRows || chars >= SqlSession.MAX_RESULT_CHARS) {

                continue;
            }
            List<@Nullable String> row = new ArrayList<>(fields.length);
            for (int i = 0; i < fields.length; i++) {
                byte[] bytes = result.getBytes(i + 1);
                String value = bytes == null ? null : text(bytes, columns.get(i), fields[i]);
                chars += value == null ? 0 : value.length();
                row.add(value);
            }
            rows.add(row);
        }
        return new SqlResult.Rows(columns, rows, total);
    }

    private static String text(byte[] bytes, Column column, Field field) {
        if (column.kind() == Column.Kind.BINARY) {
            return "0x" + HEX.formatHex(bytes);
        }
        return new String(bytes, field.isBinary() ? UTF_8 : Charset.forName(field.getEncoding(), UTF_8));
    }

    private static Column.Kind kind(MysqlType type) {
        return switch (type) {
            case BINARY, VARBINARY, TINYBLOB, BLOB, MEDIUMBLOB, LONGBLOB, BIT, GEOMETRY, VECTOR -> Column.Kind.BINARY;
            default ->
                switch (type.getJdbcType()) {
                    case Types.TINYINT,
                            Types.SMALLINT,
                            Types.INTEGER,
                            Types.BIGINT,
                            Types.DECIMAL,
                            Types.REAL,
                            Types.DOUBLE -> Column.Kind.NUMBER;
                    default -> Column.Kind.TEXT;
                };
        };
    }
}
