package org.shardscope.engine.sql;

import java.util.List;
import java.util.Locale;

/** A table's reference to its parent. One that its statement leaves unnamed has the name that InnoDB would give it. */
public record ForeignKey(
        String name,
        List<String> columns,
        TableName parent,
        List<String> parentColumns,
        Action onDelete,
        Action onUpdate)
        implements TableElement {
    public enum Action {
        RESTRICT,
        NO_ACTION,
        CASCADE,
        SET_NULL,
        SET_DEFAULT;

        /** From its words in SQL or in information_schema, such as {@code SET NULL}. */
        public static Action of(String words) {
            return valueOf(words.toUpperCase(Locale.ROOT).replace(' ', '_'));
        }

        /** Such changes have no events in the binary log. */
        public boolean changesChildren() {
            return this != RESTRICT && this != NO_ACTION;
        }
    }

    public ForeignKey {
        columns = List.copyOf(columns);
        parentColumns = List.copyOf(parentColumns);
    }

    public String parentTable() {
        return parent.name();
    }

    /** Whether either of its actions does. */
    public boolean changesChildren() {
        return onDelete.changesChildren() || onUpdate.changesChildren();
    }
}
