package org.shardscope.app.collation.migration;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Set;
import org.shardscope.client.schema.TableStructure.Column;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.collations.Collation;
import org.shardscope.engine.sql.CellForm;

/**
 * A column that a check reads.
 *
 * @param position its place in a row of the check's query
 * @param collation the present one, if it holds text
 */
record ScannedColumn(int position, Column column, Optional<Collation> collation) {
    /** More than any index holds of a value. */
    private static final int MOST_BYTES_SHOWN = 4096;

    private static final Set<String> BYTE_TYPES =
            Set.of("binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob", "bit", "point", "geometry");

    /** Selects the value so that equal bytes mean equal values, and text comes in the column's own character set. */
    String sql() {
        String name = SqlSession.quoteName(column.name());
        if (column.isText()) {
            return "CAST(" + name + " AS BINARY)";
        }

        return column.type().equals("float") || column.type().equals("double") ? CellForm.widened(name) : name;
    }

    /** Whether a key compares it by its collation. */
    boolean isCollated() {
        return collation.isPresent() && !column.hasMembers();
    }

    static byte[] shownPart(byte[] cell) {
        return cell.length > MOST_BYTES_SHOWN ? Arrays.copyOf(cell, MOST_BYTES_SHOWN) : cell;
    }

    Value value(byte[] cell) {
        String more = cell.length == MOST_BYTES_SHOWN ? "…" : "";
        if (collation.isPresent()) {
            return new Value(column.name(), collation.get().characterSet().decode(cell) + more, true);
        }
        return new Value(
                column.name(),
                BYTE_TYPES.contains(column.type())
                        ? "0x" + HexFormat.of().withUpperCase().formatHex(cell) + more
                        : new String(cell, UTF_8),
                false);
    }
}
