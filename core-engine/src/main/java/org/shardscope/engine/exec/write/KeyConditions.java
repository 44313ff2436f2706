package org.shardscope.engine.exec.write;

import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.plan.write.WrittenTable;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Printer;

/** WHERE conditions that pick rows by their values. */
final class KeyConditions {
    private KeyConditions() {}

    /** The rows whose columns equal any of the tuples, where NULL equals NULL. There must be a tuple. */
    static String anyOf(List<Column> columns, Collection<List<Literal>> tuples) {
        if (columns.size() == 1 && !tuples.contains(List.of(Literal.NULL))) {
            return tuples.stream()
                    .map(tuple -> tuple.getFirst().sql())
                    .collect(Collectors.joining(
                            ", ", Printer.identifier(columns.getFirst().name()) + " in (", ")"));
        }
        return tuples.stream()
                .map(tuple -> IntStream.range(0, columns.size())
                        .mapToObj(i -> Printer.identifier(columns.get(i).name()) + " <=> "
                                + tuple.get(i).sql())
                        .collect(Collectors.joining(" and ")))
                .collect(Collectors.joining(" or "));
    }

    static String anyRow(List<Column> columns, List<RowImage> rows) {
        return anyOf(
                columns,
                rows.stream().map(row -> row.literals(columns)).distinct().toList());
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
