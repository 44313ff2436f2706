package org.shardscope.engine.plan.operator;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.value.ValueType;

/**
 * A temporary table and the rows that fill it. The rows may have more columns than the table.
 *
 * @param indexed the columns to index
 * @param exports value lists by which later inputs leave out rows that could not match
 */
public record GatherInput(
        String table,
        PlanOperator rows,
        List<Field> fields,
        List<String> indexed,
        List<ValueList> exports,
        @Nullable Steps steps) {
    /**
     * The rows are read for the values that {@code keys} finds in the temporary tables, after all inputs with no steps.
     *
     * @param repeats whether the rows can lead to more keys
     */
    public record Steps(Query keys, ValueList argument, boolean repeats) {}

    /** How a cell is written in an INSERT. */
    public enum Form {
        /** As a literal of the field's type. */
        TYPED,
        /** As bytes, which come back unchanged. */
        RAW,
        /** Seconds since 1970, since local time is ambiguous when clocks go back. */
        UNIX_TIME
    }

    /** {@code definition} is the column's type as CREATE TABLE takes it. */
    public record Field(String name, String definition, ValueType type, Form form) {}
}
