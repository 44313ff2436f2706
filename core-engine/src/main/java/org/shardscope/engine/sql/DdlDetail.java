package org.shardscope.engine.sql;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the engine needs to know of a {@link Statement.Ddl}. */
public sealed interface DdlDetail
        permits CreateTable, DdlDetail.CreateView, DdlDetail.AlterTable, DdlDetail.DatabaseOptions {
    /** What follows the name in CREATE DATABASE or ALTER DATABASE, as typed; empty if nothing does. */
    record DatabaseOptions(String sql, TableOptions options) implements DdlDetail {
        /** The character set and the collation, as far as it names them. */
        public List<TableOptions.Option> characters() {
            return options.list().stream()
                    .filter(option ->
                            option.name().equals("charset") || option.name().equals("collate"))
                    .toList();
        }
    }

    /** CREATE VIEW or ALTER VIEW. */
    record CreateView(List<String> columns, Query query) implements DdlDetail {
        public CreateView {
            columns = List.copyOf(columns);
        }
    }

    /**
     * What an ALTER TABLE does.
     *
     * @param changed maps the old name of each column that CHANGE or MODIFY redefines to its new definition
     * @param options with the character set that CONVERT TO names
     * @param partitionPeer the table that a partition is exchanged with, made from or turned into
     * @param onlySetsCounter whether {@code AUTO_INCREMENT = n} is all that it says
     */
    record AlterTable(
            List<ColumnSpec> added,
            List<String> dropped,
            Map<String, String> renamed,
            Map<String, ColumnSpec> changed,
            @Nullable TableName newName,
            boolean convertsCharset,
            TableOptions options,
            @Nullable TableName partitionPeer,
            boolean onlySetsCounter)
            implements DdlDetail {
        public static final AlterTable NOTHING = new AlterTable(
                List.of(),
                List.of(),
                Map.of(),
                Map.of(),
                null,
                false,
                new TableOptions(List.of(), List.of(), false),
                null,
                false);

        public AlterTable {
            added = List.copyOf(added);
            dropped = List.copyOf(dropped);
            renamed = Map.copyOf(renamed);
            changed = Map.copyOf(changed);
        }

        public boolean changesColumnsOrName() {
            return !added.isEmpty()
                    || !dropped.isEmpty()
                    || !renamed.isEmpty()
                    || !changed.isEmpty()
                    || newName != null
                    || convertsCharset;
        }
    }
}
