package org.shardscope.engine.sql;

import org.jspecify.annotations.Nullable;

/** What stands between the brackets of a CREATE TABLE. */
public sealed interface TableElement permits ColumnSpec, TableKey, ForeignKey, TableElement.Check, TableElement.Period {
    record Check(@Nullable String name) implements TableElement {}

    /** MariaDB's PERIOD FOR. */
    record Period() implements TableElement {}
}
