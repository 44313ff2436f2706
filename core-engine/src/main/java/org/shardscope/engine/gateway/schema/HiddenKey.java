package org.shardscope.engine.gateway.schema;

import java.util.List;
import java.util.regex.Pattern;
import org.shardscope.engine.catalog.Column;
import org.shardscope.engine.catalog.TableSchema;
import org.shardscope.engine.sql.Printer;

/**
 * The key that a table gets if it has none of its own, and that clients never see.
 *
 * <p>A replica finds the rows of a keyless table by scanning, and so runs into the locks of a prepared transaction
 * whose commit is further on in its log. It then stops.
 */
public final class HiddenKey {
    public static final String NAME = "_vt_row_id";

    private static final String QUOTED = "[`\"]?" + NAME + "[`\"]?";
    private static final Pattern DEFINITION_LINES = Pattern.compile(",\n  (UNIQUE KEY )?" + QUOTED + " [^\n]*[^,\n]");

    private HiddenKey() {}

    /** Takes the key out of what SHOW CREATE TABLE gives. */
    public static String strip(String createTable) {
        return DEFINITION_LINES.matcher(createTable).replaceAll("");
    }

    static boolean isNeededBy(TableSchema table) {
        // An AUTO_INCREMENT column has an index already, and a table can have only one.
        return table.columns().stream().noneMatch(Column::autoIncrement)
                && table.keys().stream()
                        .noneMatch(key -> key.unique()
                                && key.columns().stream()
                                        .allMatch(name -> table.columns().stream()
                                                .anyMatch(column -> column.isNamed(name)
                                                        && !column.nullable()
                                                        && !column.generated())));
    }

    /**
     * The statements that add the key. Existing rows are numbered first, as a replica would draw other values from the
     * default. Later values ascend, so rows keep the order in which they came, and no insert reports a generated id.
     */
    public static List<String> addTo(String table) {
        String alter = "ALTER TABLE " + Printer.identifier(table);
        String column = NAME + " BIGINT UNSIGNED NOT NULL";
        return List.of(
                "%s ADD COLUMN %s AUTO_INCREMENT INVISIBLE, ADD UNIQUE KEY %s (%<s)".formatted(alter, column, NAME),
                "%s MODIFY %s DEFAULT (UUID_SHORT()) INVISIBLE".formatted(alter, column));
    }
}
