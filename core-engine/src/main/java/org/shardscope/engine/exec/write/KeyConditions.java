package org.shardscope.engine.exec.write;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.plan.write.WrittenTable;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.TableKey;

/** WHERE conditions that pick rows by their values. */
final class KeyConditions {
    private KeyConditions() {}

    /** The rows whose columns equal any of the tuples, where NULL equals NULL. There must be a tuple. */
    static String anyOf(List<Column> columns, Collection<List<Literal>> tuples) {
        if (columns.size() == 1 && !tuples.contains(List.of(Literal.NULL))) {
            return tuples.stream()
                    .map(tuple -> tuple.getFirst().sql())
                    .collect(Collectors.joining(", ", sql(columns.getFirst()) + " in (", ")"));
        }
        return tuples.stream()
                .map(tuple -> IntStream.range(0, columns.size())
                        .mapToObj(i ->
                                sql(columns.get(i)) + " <=> " + tuple.get(i).sql())
                        .collect(Collectors.joining(" and ")))
                .collect(Collectors.joining(" or "));
    }

    static String anyRow(List<Column> columns, List<RowImage> rows) {
        return anyOf(
                columns,
                rows.stream().map(row -> row.literals(columns)).distinct().toList());
    }

    /** The rows that a key finds equal to any of these, which have its values in the {@code given} columns, and no NULL. */
    static String equalIn(List<TableKey.Part> parts, List<Column> columns, List<RowImage> rows, List<Column> given) {
        if (parts.stream().allMatch(part -> part.prefix() == 0)) {
            return anyOf(
                    columns,
                    rows.stream().map(row -> row.literals(given)).distinct().toList());
        }
        return rows.stream()
                .map(row -> IntStream.range(0, parts.size())
                        .mapToObj(i -> parts.get(i).prefix() == 0
                                ? sql(columns.get(i)) + " = "
                                        + row.literal(given.get(i)).sql()
                                : samePrefix(columns.get(i), parts.get(i).prefix(), row))
                        .collect(Collectors.joining(" and ")))
                .collect(Collectors.joining(" or "));
    }

    /**
     * LEFT decides, and the rest lets the server use the index. LIKE alone would miss 'ss' for 'ß', and the range alone a
     * value that goes on with a tab.
     */
    private static String samePrefix(Column column, int length, RowImage row) {
        String name = sql(column);
        String exact = "left(%s, %d) = left(%s, %2$d)"
                .formatted(name, length, row.literal(column).sql());
        byte[] value = row.vindexValue(column).bytes();
        String charset = requireNonNullElse(column.charset(), "binary");
        Charset encoding = charset.equals("binary") ? StandardCharsets.ISO_8859_1 : StandardCharsets.UTF_8;
        Function<String, String> literal =
                text -> Literal.encoded(charset.equals("binary") ? charset : "utf8mb4", text.getBytes(encoding))
                        .sql();
        String start = CharMatcher.is(' ').trimTrailingFrom(prefix(new String(value, encoding), length));
        String like = name + " like " + literal.apply(start.replace('\\', '_') + "%");
        if (charset.equals("binary")) {
            return exact + " and " + like;
        }
        return charset.startsWith("utf8")
                ? "%s and (%s or %s between %s and %s)"
                        .formatted(exact, like, name, literal.apply(start), literal.apply(start + '\uffff'))
                : exact;
    }

    /** The first characters of a text, or all of it for a length of 0. */
    static String prefix(String text, int length) {
        return length == 0 || text.codePointCount(0, text.length()) <= length
                ? text
                : text.substring(0, text.offsetByCodePoints(0, length));
    }

    private static String sql(Column column) {
        return column.isExpression() ? "(" + column.name() + ")" : Printer.identifier(column.name());
    }

    /** What follows WHERE in the statements that together write exactly these rows. */
    static List<String> exactly(WrittenTable target, List<RowImage> rows) {
        if (target.hasKey()) {
            return List.of(anyRow(target.identity(), rows));
        }
        // Any one of several identical rows will do, but a collation must not pass another row off as identical.
        return rows.stream()
                .map(row -> target.identity().stream()
                        .filter(column -> !column.generated())
                        .map(column -> identical(column, row))
                        .collect(Collectors.joining(" and ", "", " limit 1")))
                .toList();
    }

    private static String identical(Column column, RowImage row) {
        String name = Printer.identifier(column.name());
        Literal value = row.literal(column);
        byte[] bytes = row.bytes(column);
        boolean string = value.kind() == Literal.Kind.STRING || value.kind() == Literal.Kind.HEX;
        return string && bytes != null
                ? "cast(concat(" + name + ") as binary) = "
                        + Literal.compact("binary", bytes).sql()
                : name + " <=> " + value.sql();
    }
}
