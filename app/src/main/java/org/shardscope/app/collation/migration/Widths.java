package org.shardscope.app.collation.migration;

import java.util.ArrayList;
import java.util.List;
import org.shardscope.app.collation.server.TextSchema;
import org.shardscope.app.ui.Words;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.schema.TableStructure.Column;
import org.shardscope.client.schema.TableStructure.Index;
import org.shardscope.client.schema.TableStructure.KeyPart;
import org.shardscope.collations.CharacterSet;

/** Finds the keys and rows that a wider character set would take past the server's limits. */
final class Widths {
    private static final int MOST_KEY_BYTES = 3072;
    private static final int MOST_ROW_BYTES = 65_535;

    private Widths() {}

    static List<String> obstacles(TextSchema schema, TableStructure table, CharacterSet target) {
        int width = target.maxBytesPerCharacter();
        boolean widens = table.columns().stream()
                .flatMap(column -> schema.collationOf(column).stream())
                .anyMatch(present -> present.characterSet().maxBytesPerCharacter() < width);
        if (!widens) {
            return List.of();
        }
        List<String> obstacles = new ArrayList<>();
        for (Index key : table.keys()) {
            long bytes = key.parts().stream()
                    .mapToLong(part -> keyBytes(table, part, width))
                    .sum();
            if (key.btree() && bytes > MOST_KEY_BYTES) {
                obstacles.add(
                        "The key %s of %s would take %s, more than InnoDB allows, so ALTER fails or changes the key."
                                .formatted(key.name(), table.name(), Words.count(bytes, "byte")));
            }
        }
        long bytes = table.columns().stream()
                .mapToLong(column -> rowBytes(column, width))
                .sum();
        if (bytes > MOST_ROW_BYTES) {
            obstacles.add(
                    "A row of %s would take %s, more than a server allows, so ALTER fails or changes a column's type."
                            .formatted(table.name(), Words.count(bytes, "byte")));
        }
        return obstacles;
    }

    private static long keyBytes(TableStructure table, KeyPart part, int width) {
        return table.column(part.column())
                .map(column -> bytes(column, part.prefix() > 0 ? part.prefix() : column.length(), width))
                .orElse(0L);
    }

    /** A row holds only a pointer to a TEXT or a BLOB, and a length before a VARCHAR. */
    private static long rowBytes(Column column, int width) {
        if (column.type().endsWith("text") || column.type().endsWith("blob")) {
            return 10;
        }
        return bytes(column, column.length(), width) + (column.type().startsWith("var") ? 2 : 0);
    }

    /** Types whose size has parameters count at their usual size. */
    private static long bytes(Column column, long length, int width) {
        return switch (column.type()) {
            case "tinyint", "year", "enum", "set", "bit" -> 1;
            case "smallint" -> 2;
            case "mediumint", "date", "time" -> 3;
            case "int", "float", "timestamp" -> 4;
            case "datetime", "decimal" -> 5;
            case "bigint", "double" -> 8;
            default -> column.isText() ? length * width : length;
        };
    }
}
