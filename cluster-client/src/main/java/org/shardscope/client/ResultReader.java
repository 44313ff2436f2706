package org.shardscope.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mysql.cj.MysqlType;
import com.mysql.cj.jdbc.result.ResultSetInternalMethods;
import com.mysql.cj.result.Field;
import java.nio.charset.Charset;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.sql.ResultColumn;
import org.shardscope.client.sql.ResultSink;

/** Reads a result as the bytes that the server sent: the driver's own getString reformats numbers and times. */
final class ResultReader {
    private ResultReader() {}

    static void read(ResultSet result, ResultSink sink) throws SQLException {
        Field[] fields = result.unwrap(ResultSetInternalMethods.class)
                .getColumnDefinition()
                .getFields();
        List<ResultColumn> columns = Stream.of(fields).map(ResultReader::column).toList();
        Charset[] charsets = Stream.of(fields).map(ResultReader::charset).toArray(Charset[]::new);
        sink.columns(columns);
        while (result.next()) {
            byte[] @Nullable [] row = new byte[fields.length][];
            for (int i = 0; i < fields.length; i++) {
                byte[] bytes = result.getBytes(i + 1);
                row[i] = bytes == null || charsets[i].equals(UTF_8)
                        ? bytes
                        : new String(bytes, charsets[i]).getBytes(UTF_8);
            }
            sink.row(row);
        }
    }

    private static ResultColumn column(Field field) {
        String table = Objects.requireNonNullElse(field.getOriginalTableName(), "");
        ResultColumn.Origin origin = new ResultColumn.Origin(
                Objects.requireNonNullElse(field.getDatabaseName(), ""),
                table,
                Objects.requireNonNullElse(field.getOriginalName(), ""));
        return new ResultColumn(
                Objects.requireNonNullElse(field.getName(), ""),
                // The driver guesses these sizes from a length in another character set.
                field.getMysqlType().getName().replaceFirst("^(TINY|MEDIUM|LONG)(?=TEXT|BLOB)", ""),
                kind(field.getMysqlType()),
                Optional.of(origin).filter(_ -> !table.isEmpty()));
    }

    /** Text comes in another character set than UTF-8 only after a SET NAMES. */
    private static Charset charset(Field field) {
        return kind(field.getMysqlType()) != ResultColumn.Kind.TEXT || field.isBinary() || field.getEncoding() == null
                ? UTF_8
                : Charset.forName(field.getEncoding(), UTF_8);
    }

    private static ResultColumn.Kind kind(MysqlType type) {
        return switch (type) {
            case BINARY, VARBINARY, TINYBLOB, BLOB, MEDIUMBLOB, LONGBLOB, BIT, GEOMETRY, VECTOR ->
                ResultColumn.Kind.BINARY;
            default ->
                switch (type.getJdbcType()) {
                    case Types.TINYINT,
                            Types.SMALLINT,
                            Types.INTEGER,
                            Types.BIGINT,
                            Types.DECIMAL,
                            Types.REAL,
                            Types.DOUBLE -> ResultColumn.Kind.NUMBER;
                    default -> ResultColumn.Kind.TEXT;
                };
        };
    }
}
