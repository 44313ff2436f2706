package org.shardscope.client.schema;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.schema.TableStructure.Column;
import org.shardscope.client.schema.TableStructure.Index;
import org.shardscope.client.sql.SqlSession;

/**
 * An order in which no two rows of a table tie, and the conditions that cut it into pages or chunks. The server does
 * all comparing, so every collation is its own judge, and each condition is a range of the index.
 */
public record KeyOrder(List<Part> parts) {
    private static final Set<String> NUMBERS =
            Set.of("tinyint", "smallint", "mediumint", "int", "bigint", "decimal", "year", "bit", "float", "double");
    private static final Set<String> BYTES =
            Set.of("binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob");
    private static final Set<String> ASCII_BASED = Set.of("utf8mb4", "utf8mb3", "utf8", "latin1", "ascii");

    /** Where one row lies in the order: the cells of {@link #selected}. */
    public record Position(List<@Nullable String> cells) {}

    /** By the primary key, or else by a unique key that holds no NULL. One of whole columns comes first. */
    public static Optional<KeyOrder> of(TableStructure table) {
        return table.uniqueKeys().stream()
                .filter(key -> key.parts().stream()
                        .allMatch(part -> table.column(part.column())
                                .filter(column -> !column.nullable())
                                .isPresent()))
                .min(Comparator.comparing((Index key) -> key.parts().stream().anyMatch(part -> part.prefix() > 0))
                        .thenComparing(key -> !key.isPrimary()))
                .map(key -> new KeyOrder(key.parts().stream()
                        .map(part -> new Part(table.column(part.column()).orElseThrow(), false))
                        .toList()));
    }

    public KeyOrder reversed() {
        return new KeyOrder(parts.stream()
                .map(part -> new Part(part.column(), !part.descending()))
                .toList());
    }

    /**
     * By that column first, which may hold NULLs, with this order to break ties. A server sorts a long TEXT or BLOB by
     * its first {@code max_sort_length} bytes only, and JSON and geometries not as it compares them.
     */
    public KeyOrder ledBy(Column column, boolean descending) {
        Stream<Part> rest = (descending ? reversed() : this)
                .parts.stream().filter(part -> !part.column().name().equals(column.name()));
        return new KeyOrder(
                Stream.concat(Stream.of(new Part(column, descending)), rest).toList());
    }

    public List<Column> columns() {
        return parts.stream().map(Part::column).toList();
    }

    /** What follows ORDER BY. */
    public String orderBy() {
        return parts.stream()
                .map(part -> part.name() + (part.descending() ? " DESC" : ""))
                .collect(joining(", "));
    }

    /** What to select for {@link #read}: one expression for each part. */
    public String selected() {
        return parts.stream().map(Part::selected).collect(joining(", "));
    }

    public Position read(byte[] @Nullable [] row, int offset) {
        List<@Nullable String> cells = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            byte[] cell = row[offset + i];
            cells.add(cell == null ? null : new String(cell, US_ASCII));
        }
        return new Position(cells);
    }

    /** A condition for the rows after that one. Row constructors would be shorter, but servers scan for them. */
    public String after(Position position) {
        return IntStream.range(0, parts.size())
                .mapToObj(i -> (i == 0 ? "" : equal(position, i) + " AND ")
                        + parts.get(i).after(position.cells().get(i)))
                .collect(joining(" OR ", "(", ")"));
    }

    /** A condition for that very row. */
    public String at(Position position) {
        return equal(position, parts.size());
    }

    /** A condition for the rows after one, up to and with another. An empty end is open. */
    public String between(Optional<Position> after, Optional<Position> last) {
        String both = Stream.concat(
                        after.map(this::after).stream(),
                        last.map(end -> "(" + reversed().after(end) + " OR " + at(end) + ")").stream())
                .collect(joining(" AND "));
        return both.isEmpty() ? "1 = 1" : both;
    }

    private String equal(Position position, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> parts.get(i).equal(position.cells().get(i)))
                .collect(joining(" AND "));
    }

    /** One column of the order. Its cell is ASCII whatever it holds, so that no conversion can change it. */
    public record Part(Column column, boolean descending) {
        private String name() {
            return SqlSession.quoteName(column.name());
        }

        private String selected() {
            String name = name();
            return switch (column.type()) {
                case "enum", "set", "bit" -> "CAST(" + name + " AS UNSIGNED)";
                case "float", "double" -> name + " + 0e0";
                // Around a change of the clocks two moments share a text, so there the epoch time follows an @.
                case "timestamp" ->
                    ("CONCAT(%1$s, IF(TIMESTAMPDIFF(SECOND, FROM_UNIXTIME(UNIX_TIMESTAMP(%1$s) - 7200),"
                                    + " FROM_UNIXTIME(UNIX_TIMESTAMP(%1$s) + 7200)) <> 14400,"
                                    + " CONCAT('@', UNIX_TIMESTAMP(%1$s)), ''))")
                            .formatted(name);
                default -> isString() ? "HEX(" + name + ")" : name;
            };
        }

        private boolean isString() {
            return !column.hasMembers() && (column.isText() || BYTES.contains(column.type()));
        }

        private String equal(@Nullable String cell) {
            return cell == null ? name() + " IS NULL" : compared("=", cell);
        }

        /** NULL sorts before every value. */
        private String after(@Nullable String cell) {
            if (cell == null) {
                return descending ? "1 = 0" : name() + " IS NOT NULL";
            }
            String beyond = compared(descending ? "<" : ">", cell);
            return descending && column.nullable() ? "(" + beyond + " OR " + name() + " IS NULL)" : beyond;
        }

        private String compared(String operator, String cell) {
            if (column.type().equals("enum") && !operator.equals("=")) {
                // An index serves only equalities on an ENUM.
                int number = Integer.parseInt(cell);
                String beyond = (descending
                                ? IntStream.range(0, number)
                                : IntStream.rangeClosed(
                                        number + 1, column.members().size()))
                        .mapToObj(Integer::toString)
                        .collect(joining(", "));
                return beyond.isEmpty() ? "1 = 0" : name() + " IN (" + beyond + ")";
            }
            if (column.type().equals("set")) {
                return selected() + " " + operator + " " + cell;
            }
            int epoch = column.type().equals("timestamp") ? cell.indexOf('@') : -1;
            if (epoch >= 0) {
                String text = SqlSession.quoteText(cell.substring(0, epoch));
                return (operator.equals("<") ? "" : name() + " >= " + text + " - INTERVAL 4 HOUR AND ")
                        + (operator.equals(">") ? "" : name() + " <= " + text + " + INTERVAL 4 HOUR AND ")
                        + "UNIX_TIMESTAMP(" + name() + ") " + operator + " " + cell.substring(epoch + 1);
            }
            return name() + " " + operator + " " + literal(cell);
        }

        private String literal(String cell) {
            if (isString()) {
                if (!column.isText()) {
                    return "X'" + cell + "'";
                }
                String text = new String(HexFormat.of().parseHex(cell), US_ASCII);
                return ASCII_BASED.contains(column.charset())
                                && text.chars().allMatch(c -> c >= ' ' && c <= '~' && c != '\\')
                        ? SqlSession.quoteText(text)
                        : "_" + column.charset() + " X'" + cell + "'";
            }
            if (column.type().equals("float") || column.type().equals("double")) {
                return cell.contains("e") ? cell : cell + "e0";
            }
            // MySQL refuses the zero date as a string where its mode would not store one.
            return cell.startsWith("0000-00-00") && cell.chars().noneMatch(c -> c >= '1' && c <= '9')
                    ? "0"
                    : NUMBERS.contains(column.type()) || column.hasMembers() ? cell : SqlSession.quoteText(cell);
        }
    }
}
