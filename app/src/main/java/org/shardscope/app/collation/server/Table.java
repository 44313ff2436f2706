package org.shardscope.app.collation.server;

import java.util.List;
import java.util.Optional;

/**
 * A table as {@code information_schema} describes it.
 *
 * @param estimatedRows on one shard
 */
public record Table(String name, long estimatedRows, List<Column> columns, List<Index> keys) {
    /**
     * A column.
     *
     * @param type the bare name, such as {@code varchar}
     * @param definition the whole type, such as {@code enum('a','b')}
     * @param length the most characters that it holds
     * @param collation empty unless the column holds text
     */
    public record Column(String name, String type, String definition, long length, String collation) {
        public boolean isText() {
            return !collation.isEmpty() && !collation.equals("binary");
        }

        /** An ENUM or a SET, whose values a key compares by number. */
        public boolean hasMembers() {
            return type.equals("enum") || type.equals("set");
        }

        /** CHAR, which does not keep trailing spaces. */
        public boolean isFixedLength() {
            return type.equals("char");
        }
    }

    /** An index. Only a B-tree limits the bytes of its parts. */
    public record Index(String name, boolean unique, boolean btree, List<KeyPart> parts) {}

    /**
     * One part of a key.
     *
     * @param column empty for an expression
     * @param prefix how many characters or bytes count, or 0 for all
     */
    public record KeyPart(String column, int prefix) {
        @Override
        public String toString() {
            return prefix == 0 ? column : column + "(" + prefix + ")";
        }
    }

    public List<Index> uniqueKeys() {
        return keys.stream().filter(Index::unique).toList();
    }

    public Optional<Column> column(String column) {
        return columns.stream()
                .filter(known -> known.name().equalsIgnoreCase(column))
                .findFirst();
    }
}
