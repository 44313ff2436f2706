package org.shardscope.engine.sql;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the engine needs to know of a {@link Statement.Ddl}. Types, charsets and collations are in lower case. */
public sealed interface DdlDetail {
    /** {@code options} has lower-case keys, among them "charset", "collate", "engine", "comment", "auto_increment". */
    record CreateTable(
            List<ColumnSpec> columns,
            List<KeySpec> keys,
            List<ForeignKey> foreignKeys,
            Map<String, String> options,
            @Nullable TableName like,
            @Nullable Query asSelect)
            implements DdlDetail {
        public CreateTable {
            columns = List.copyOf(columns);
            keys = List.copyOf(keys);
            foreignKeys = List.copyOf(foreignKeys);
            options = Map.copyOf(options);
        }
    }

    /** CREATE VIEW or ALTER VIEW. */
    record CreateView(List<String> columns, Query query) implements DdlDetail {
        public CreateView {
            columns = List.copyOf(columns);
        }
    }

    /** {@code changed} maps the old name of each column that CHANGE or MODIFY redefines to its new definition. */
    record AlterTable(
            List<ColumnSpec> added,
            List<String> dropped,
            Map<String, String> renamed,
            Map<String, ColumnSpec> changed,
            @Nullable TableName newName,
            boolean convertsCharset)
            implements DdlDetail {
        public AlterTable {
            added = List.copyOf(added);
            dropped = List.copyOf(dropped);
            renamed = Map.copyOf(renamed);
            changed = Map.copyOf(changed);
        }
    }

    /**
     * {@code name} has its synonyms resolved: INTEGER is "int", BOOL is "tinyint", NUMERIC is "decimal". {@code
     * arguments} are the length, the precision and scale, or the values of an ENUM or SET. {@code binary} is the
     * attribute that picks the charset's _bin collation.
     */
    record DataType(
            String name,
            List<String> arguments,
            boolean unsigned,
            @Nullable String charset,
            @Nullable String collation,
            boolean binary) {
        public DataType {
            arguments = List.copyOf(arguments);
        }
    }

    record ColumnSpec(
            String name,
            DataType type,
            boolean nullable,
            @Nullable Expression defaultValue,
            boolean autoIncrement,
            @Nullable Expression generated,
            boolean invisible) {}

    /** Includes keys declared on a column. {@code columns} has "" for a part that is an expression. */
    record KeySpec(Kind kind, @Nullable String name, List<String> columns) {
        public enum Kind {
            PRIMARY,
            UNIQUE,
            INDEX,
            FULLTEXT,
            SPATIAL
        }

        public KeySpec {
            columns = List.copyOf(columns);
        }
    }

    /** The actions are lower-case words: "restrict" (the default), "cascade", "set null", "no action". */
    record ForeignKey(
            List<String> columns, TableName parent, List<String> parentColumns, String onDelete, String onUpdate) {
        public ForeignKey {
            columns = List.copyOf(columns);
            parentColumns = List.copyOf(parentColumns);
        }
    }
}
