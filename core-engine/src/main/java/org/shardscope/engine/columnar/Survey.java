package org.shardscope.engine.columnar;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.inspect.SchemaReader;
import org.shardscope.engine.plan.context.StoredColumn;
import org.shardscope.engine.plan.context.StoredTable;

/** Reads from a server how a shard's tables are to be stored, or why they cannot be. */
record Survey(SchemaReader reader) {
    /** Why a table cannot be followed, in words that come after its name. */
    static final class Refusal extends Exception {
        private static final long serialVersionUID = 1L;

        Refusal(String reason) {
            super(reason);
        }
    }

    /** The log has other bytes for these than a SELECT shows. */
    private static final Set<String> LOGGED_OTHERWISE = Set.of("uuid", "inet4", "inet6", "vector");

    /** A longer decimal is stored as its text, which ZEROFILL pads in a SELECT and not in the log. */
    private static final int NUMERIC_DIGITS = 38;

    /** Tables whose names start with {@code _vt} are the cluster's own. */
    List<String> tables() {
        return reader.tableNames().stream()
                .filter(name -> !name.startsWith("_vt"))
                .toList();
    }

    StoredTable layout(String table) throws Refusal {
        if (reader.storage(table)
                .filter(storage -> storage.engine().equals("InnoDB"))
                .isEmpty()) {
            throw new Refusal("is not an InnoDB table, so it has no snapshots");
        }
        TableSchema schema = reader.table(table).orElseThrow(() -> new Refusal("no longer exists"));
        if (schema.receivesCascades()) {
            throw new Refusal("has a cascading foreign key, whose changes the binary log does not show");
        }
        List<StoredColumn> columns = schema.columns().stream()
                .filter(Survey::isStorable)
                .map(StoredColumn::of)
                .toList();
        List<String> key = reader.rowKey(table);
        StoredTable layout = new StoredTable(table, columns, key);
        if (key.isEmpty() || layout.keyColumns().size() < key.size()) {
            throw new Refusal("has no key by which a learner can find its rows");
        }
        return layout;
    }

    private static boolean isStorable(Column column) {
        // The store adds columns of its own with such names.
        if (column.virtual()
                || column.name().equals("#")
                || column.name().toLowerCase(Locale.ROOT).endsWith("#key")) {
            return false;
        }
        // An empty label reads the same as an ENUM's invalid value, or as a SET with no member.
        if (column.isEnumerated()) {
            return !column.labels().contains("");
        }
        return !LOGGED_OTHERWISE.contains(column.dataType())
                && !column.columnType().contains("COMPRESSED")
                && !column.columnType().equals("year(2)")
                && !(column.zerofill()
                        && column.dataType().equals("decimal")
                        && column.typeSizes().getFirst() > NUMERIC_DIGITS);
    }
}
