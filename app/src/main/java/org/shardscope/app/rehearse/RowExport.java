package org.shardscope.app.rehearse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.schema.KeyOrder;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.schema.TableStructure.Column;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.sql.CellForm;
import org.shardscope.engine.sql.Expression.Literal;

/** Writes the rows that one shard has of a table as INSERT statements, a chunk at a time. It sets no variable there that changes a value. */
final class RowExport {
    private static final int CHUNK_ROWS = 5_000;
    private static final int STATEMENT_LENGTH = 512 << 10;
    private static final DateTimeFormatter UTC =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS").withZone(ZoneOffset.UTC);

    private final SqlSession session;
    private final Writer out;
    private final String table;
    private final List<Column> columns;
    private final Optional<KeyOrder> order;
    private final StringBuilder statement = new StringBuilder();
    private Optional<KeyOrder.Position> last = Optional.empty();
    private long rows;

    RowExport(SqlSession session, TableStructure structure, Writer out) {
        this.session = session;
        this.out = out;
        table = SqlSession.quoteName(structure.name());
        columns = structure.columns().stream()
                .filter(column -> column.generation().isEmpty())
                .toList();
        order = KeyOrder.of(structure);
    }

    long rows() {
        return rows;
    }

    /** Returns whether there may be more. A table with no key is one chunk. */
    boolean nextChunk() throws SqlFailure {
        String cells = columns.stream().map(RowExport::selected).collect(joining(", "));
        long before = rows;
        session.stream(
                order.map(key -> "SELECT %s, %s FROM %s WHERE %s ORDER BY %s LIMIT %d"
                                .formatted(
                                        cells,
                                        key.selected(),
                                        table,
                                        key.between(last, Optional.empty()),
                                        key.orderBy(),
                                        CHUNK_ROWS))
                        .orElse("SELECT " + cells + " FROM " + table),
                this::add);
        flush();
        return order.isPresent() && rows - before == CHUNK_ROWS;
    }

    /** As bytes, which neither a session's time zone nor its character set can change. */
    private static String selected(Column column) {
        String name = SqlSession.quoteName(column.name());
        return switch (column.type()) {
            case "float", "double" -> CellForm.widenedWithSign(name);
            case "bit" -> "CAST(" + name + " AS UNSIGNED)";
            case "timestamp" -> "UNIX_TIMESTAMP(" + name + ")";
            default -> "CAST(" + name + " AS BINARY)";
        };
    }

    private static Literal literal(Column column, byte @Nullable [] cell) {
        if (cell == null) {
            return Literal.NULL;
        }
        return switch (column.type()) {
            case "bit" -> CellForm.NUMBER.literal(cell, "");
            case "json" -> Literal.encoded("utf8mb4", cell);
            case "timestamp" -> {
                long micros = new BigDecimal(new String(cell, UTF_8))
                        .movePointRight(6)
                        .longValue();
                yield Literal.string(
                        micros == 0
                                ? "0000-00-00 00:00:00"
                                : UTC.format(Instant.EPOCH.plus(micros, ChronoUnit.MICROS)));
            }
            default -> CellForm.ofDataType(column.type()).literal(cell, column.isText() ? column.charset() : "binary");
        };
    }

    private void add(byte[] @Nullable [] row) {
        if (statement.isEmpty()) {
            statement.append(columns.stream()
                    .map(column -> SqlSession.quoteName(column.name()))
                    .collect(joining(", ", "INSERT INTO " + table + " (", ") VALUES (")));
        } else {
            statement.append(",(");
        }
        for (int i = 0; i < columns.size(); i++) {
            statement.append(literal(columns.get(i), row[i]).sql()).append(i + 1 < columns.size() ? ',' : ')');
        }
        last = order.map(key -> key.read(row, columns.size()));
        rows++;
        if (statement.length() > STATEMENT_LENGTH) {
            flush();
        }
    }

    private void flush() {
        try {
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException("cancelled");
            }
            if (!statement.isEmpty()) {
                out.append(statement).append(";\n");
                statement.setLength(0);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
