package org.shardscope.engine.gateway.schema;

import java.util.regex.Pattern;
import org.shardscope.engine.catalog.TableSchema;
import org.shardscope.engine.sql.Printer;

/**
 * The key that a MariaDB table gets if it has none of its own, and that clients never see.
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
        return table.keys().stream()
                .noneMatch(key -> key.unique()
                        && key.columns().stream()
                                .allMatch(name -> table.columns().stream()
                                        .anyMatch(column ->
                                                column.isNamed(name) && !column.nullable() && !column.generated())));
    }

    /** The values ascend, so rows keep the order in which they came. */
    static String addTo(String table) {
        return ("ALTER TABLE %s ADD COLUMN %s BIGINT UNSIGNED INVISIBLE NOT NULL DEFAULT UUID_SHORT(),"
                        + " ADD UNIQUE KEY %<s (%<s)")
                .formatted(Printer.identifier(table), NAME);
    }
}
