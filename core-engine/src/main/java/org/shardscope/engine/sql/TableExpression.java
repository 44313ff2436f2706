package org.shardscope.engine.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An entry of FROM. */
public sealed interface TableExpression extends Node {
    /** {@code indexHints} is whole text, such as "use index (a)". */
    record Table(
            TableName name,
            @Nullable String alias,
            List<String> partitions,
            @Nullable String indexHints) implements TableExpression {
        public Table {
            partitions = List.copyOf(partitions);
        }

        public static Table of(TableName name, @Nullable String alias) {
            return new Table(name, alias, List.of(), null);
        }

        /** The name that qualifies this table's columns. */
        public String visibleName() {
            return alias != null ? alias : name.name();
        }

        public Table withName(TableName name) {
            return new Table(name, alias, partitions, indexHints);
        }

        public Table withAlias(@Nullable String alias) {
            return new Table(name, alias, partitions, indexHints);
        }
    }

    record Derived(Query query, String alias, List<String> columns, boolean lateral) implements TableExpression {
        public Derived {
            columns = List.copyOf(columns);
        }

        public static Derived of(Query query, String alias) {
            return new Derived(query, alias, List.of(), false);
        }
    }

    /** CROSS JOIN is INNER. */
    record Join(
            Kind kind,
            boolean natural,
            TableExpression left,
            TableExpression right,
            @Nullable Expression on,
            List<String> using)
            implements TableExpression {
        public enum Kind {
            INNER,
            LEFT,
            RIGHT,
            STRAIGHT
        }

        public Join {
            using = List.copyOf(using);
        }

        public static Join of(Kind kind, TableExpression left, TableExpression right, @Nullable Expression on) {
            return new Join(kind, false, left, right, on, List.of());
        }
    }

    /** Two or more tables between brackets, separated by commas. */
    record TableList(List<TableExpression> tables) implements TableExpression {
        public TableList {
            tables = List.copyOf(tables);
        }
    }

    /** {@code definition} is the text from the row path to the end of COLUMNS (...); {@code columns} are its names. */
    record JsonTable(Expression document, String definition, List<String> columns, String alias)
            implements TableExpression {
        public JsonTable {
            columns = List.copyOf(columns);
        }
    }
}
