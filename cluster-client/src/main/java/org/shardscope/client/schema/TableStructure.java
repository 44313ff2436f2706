package org.shardscope.client.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a table or view is made of. Row counts and lengths are 0 unless all tables were read together.
 *
 * @param estimatedRows on one shard
 */
public record TableStructure(String name, long estimatedRows, List<Column> columns, List<Index> keys) {
    /**
     * A column.
     *
     * @param type the bare name, such as {@code varchar}
     * @param definition the whole type, such as {@code enum('a','b')}
     * @param length the most characters that it holds
     * @param collation empty unless the column holds text
     * @param generation how the server computes it, such as "stored as (a + b)"
     */
    public record Column(
            String name,
            String type,
            String definition,
            long length,
            String collation,
            boolean nullable,
            boolean autoIncrement,
            boolean invisible,
            Optional<String> generation) {
        public boolean isText() {
            return !collation.isEmpty() && !collation.equals("binary");
        }

        public Column withCollation(String other) {
            return new Column(name, type, definition, length, other, nullable, autoIncrement, invisible, generation);
        }

        /** An ENUM or a SET, whose values a key compares by number. */
        public boolean hasMembers() {
            return type.equals("enum") || type.equals("set");
        }

        /** The character set of a column that holds text. */
        public String charset() {
            return collation.substring(0, Math.max(collation.indexOf('_'), 0));
        }

        /** The values that an ENUM or a SET lists, in their order. */
        public List<String> members() {
            List<String> members = new ArrayList<>();
            for (int at = definition.indexOf('\''); at >= 0; at = definition.indexOf('\'', at + 1)) {
                StringBuilder member = new StringBuilder();
                for (at++; definition.charAt(at) != '\'' || definition.startsWith("''", at); at++) {
                    char next = definition.charAt(at);
                    int escape = next == '\\' ? "0nr".indexOf(definition.charAt(at + 1)) : -1;
                    at += next == '\\' || next == '\'' ? 1 : 0;
                    member.append(escape < 0 ? definition.charAt(at) : "\0\n\r".charAt(escape));
                }
                members.add(member.toString());
            }
            return members;
        }

        /** CHAR, which does not keep trailing spaces. */
        public boolean isFixedLength() {
            return type.equals("char");
        }
    }

    /** An index. Only a B-tree limits the bytes of its parts. */
    public record Index(String name, boolean unique, boolean btree, List<KeyPart> parts) {
        public boolean isPrimary() {
            return name.equals("PRIMARY");
        }
    }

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

    public boolean inPrimaryKey(Column column) {
        return keys.stream()
                .filter(Index::isPrimary)
                .flatMap(key -> key.parts().stream())
                .anyMatch(part -> part.column().equals(column.name()));
    }

    public Optional<Column> autoIncrement() {
        return columns.stream().filter(Column::autoIncrement).findFirst();
    }

    public Optional<Column> column(String column) {
        return columns.stream()
                .filter(known -> known.name().equalsIgnoreCase(column))
                .findFirst();
    }
}
