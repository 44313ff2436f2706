package org.shardscope.engine.sql;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An entry of a select list or of RETURNING. */
public sealed interface SelectItem {
    /** An item that the engine made, whose column name does not matter. */
    static Item of(Expression expression) {
        return new Item(expression, null, null);
    }

    static Item of(Expression expression, @Nullable String alias) {
        return new Item(expression, alias, null);
    }

    record Star(@Nullable TableName qualifier) implements SelectItem {}

    /**
     * {@code sourceText} is the expression as typed, by which the server names a column that has no alias. It is null in
     * an item that the engine made, and takes no part in equality.
     */
    record Item(
            Expression expression,
            @Nullable String alias,
            @Nullable String sourceText) implements SelectItem {
        /** The name that the server gives this column. */
        public String columnName() {
            return alias != null ? alias : ColumnNames.implicit(expression, sourceText);
        }

        /** Keeps the column name of an item that a client wrote, by an alias if need be. */
        public Item withExpression(Expression replacement) {
            Item changed = new Item(replacement, alias, sourceText);
            return sourceText == null || changed.columnName().equals(columnName())
                    ? changed
                    : changed.withAlias(columnName());
        }

        public Item withAlias(@Nullable String replacement) {
            return new Item(expression, replacement, sourceText);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Item item
                    && expression.equals(item.expression)
                    && Objects.equals(alias, item.alias);
        }

        @Override
        public int hashCode() {
            return Objects.hash(expression, alias);
        }
    }
}
