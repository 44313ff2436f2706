package org.shardscope.engine.gateway.schema;

import java.util.List;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.Schema;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.sql.ColumnSpec;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.TableElement;
import org.shardscope.engine.sql.TableKey;

/**
 * The key that a table gets if it has none of its own, and that clients never see.
 *
 * <p>A replica finds the rows of a keyless table by scanning, and so runs into the locks of a prepared transaction
 * whose commit is further on in its log. It then stops.
 */
public final class HiddenKey {
    public static final String NAME = "_vt_row_id";

    private HiddenKey() {}

    /** Takes the key out of what SHOW CREATE TABLE gives. */
    public static String strip(String shown, Dialect server) {
        return shown.contains(NAME)
                ? CreateTable.shown(shown, server)
                        .map(table -> table.without(HiddenKey::isPart).sql())
                        .orElse(shown)
                : shown;
    }

    static Schema strip(Schema schema) {
        return Schema.of(
                schema.tables().values().stream()
                        .map(table -> new TableSchema(
                                table.name(),
                                table.columns().stream()
                                        .filter(column -> !column.name().equals(NAME))
                                        .toList(),
                                table.keys().stream()
                                        .filter(key -> !isPart(key))
                                        .toList(),
                                table.foreignKeys(),
                                table.hasTriggers(),
                                table.collation()))
                        .toList(),
                schema.views().values());
    }

    private static boolean isPart(TableElement element) {
        return (element instanceof ColumnSpec column && column.name().equals(NAME))
                || (element instanceof TableKey key && key.name().equals(NAME));
    }

    /** A partitioned table can have no such key, as each of its unique keys must hold the partitioning columns. */
    static boolean canBeAddedTo(CreateTable table) {
        return !table.options().partitioned() && table.columns().stream().noneMatch(HiddenKey::isPart);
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
