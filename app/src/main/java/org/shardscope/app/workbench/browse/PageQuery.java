package org.shardscope.app.workbench.browse;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.form.InvalidEntry;
import org.shardscope.app.workbench.store.BrowsedTable;
import org.shardscope.client.schema.KeyOrder;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.sql.TextRows;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Lexeme;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.value.SqlError;

/** The query for one page of a table. It reads a row more than it shows, whose key is where the next page starts. */
record PageQuery(BrowsedTable view, TableStructure table, String condition, Optional<KeyOrder> order) {
    static final int ROWS = 500;

    private static final Set<String> MERGED_EXACTLY =
            Set.of("tinyint", "smallint", "mediumint", "int", "bigint", "decimal", "binary", "varbinary");

    private static final Set<String> SORTED_BY_PREFIX =
            Set.of("text", "mediumtext", "longtext", "blob", "mediumblob", "longblob", "json", "vector");

    static PageQuery of(BrowsedTable view, TableStructure table, Dialect dialect) throws InvalidEntry {
        Optional<TableStructure.Column> lead = table.column(view.sortColumn());
        return new PageQuery(
                view,
                table,
                condition(view.filter(), dialect),
                KeyOrder.of(table)
                        .map(key -> lead.map(column -> key.ledBy(column, view.descending()))
                                .orElse(key)));
    }

    /** Only a whole expression passes, so the text cannot reach outside its brackets. */
    static String condition(String typed, Dialect dialect) throws InvalidEntry {
        List<Lexeme> words = Lexeme.scan(typed, dialect);
        if (words.isEmpty()) {
            return "";
        }
        String text = typed.substring(
                        words.getFirst().key().equals("where")
                                ? words.getFirst().end()
                                : 0,
                        words.getLast().end())
                .strip();
        try {
            return Parser.parseExpression(text, dialect) instanceof Expression.Or
                            || words.stream()
                                    .anyMatch(word -> Set.of("xor", ":=").contains(word.key()))
                    ? "(" + text + ")"
                    : text;
        } catch (SqlError e) {
            throw new InvalidEntry("The filter is not a condition. " + Words.reason(e));
        }
    }

    /** A server sorts the other types in another way than it compares them, so pages would miss rows. */
    static boolean canLead(TableStructure.Column column) {
        return !SORTED_BY_PREFIX.contains(column.type())
                && !column.type().matches(".*(geom|point|linestring|polygon).*");
    }

    List<TableStructure.Column> shown() {
        List<TableStructure.Column> key =
                KeyOrder.of(table).map(KeyOrder::columns).orElse(List.of());
        return table.columns().stream()
                .filter(column -> !column.invisible() || key.contains(column))
                .toList();
    }

    /** The row's place in the order. */
    List<String> hidden() {
        return order.stream()
                .flatMap(key -> key.parts().stream())
                .map(part -> new KeyOrder(List.of(part)).selected())
                .toList();
    }

    /**
     * Whether vtgate merges the shards' rows in just the order that the servers compare them. It does not pad text, sees
     * six digits of a FLOAT, and may not know the members of an ENUM.
     */
    boolean mergesExactly() {
        return order.stream()
                .flatMap(key -> key.columns().stream())
                .allMatch(column -> MERGED_EXACTLY.contains(column.type()));
    }

    /** The page starts at its position, not after it: on Vitess, two shards may hold the same key. */
    String sql(Optional<KeyOrder.Position> start) {
        return select(items(), from(start)) + "\nLIMIT " + (ROWS + 1);
    }

    /** For {@link #end}, where the row after a page's last cannot be trusted to be the least of the rest. */
    String sql(Optional<KeyOrder.Position> start, Optional<KeyOrder.Position> end) {
        return select(
                        items(),
                        Stream.concat(from(start), end.map(order.orElseThrow().reversed()::after).stream()))
                + TextRows.NO_LIMIT;
    }

    /** A position about a page further on. The servers alone then say which rows lie before it, so none is missed. */
    Optional<KeyOrder.Position> end(SqlSession session, Optional<KeyOrder.Position> start) throws SqlFailure {
        KeyOrder key = order.orElseThrow();
        List<KeyOrder.Position> ahead = new ArrayList<>();
        session.stream(
                select(key.selected(), from(start)) + "\nLIMIT " + (ROWS + 1), row -> ahead.add(key.read(row, 0)));
        return ahead.reversed().stream()
                .filter(position -> ahead.size() > ROWS && !start.equals(Optional.of(position)))
                .findFirst();
    }

    private String items() {
        return Stream.concat(shown().stream().map(column -> Printer.identifier(column.name())), hidden().stream())
                .collect(joining(", "));
    }

    private Stream<String> from(Optional<KeyOrder.Position> start) {
        return start.stream()
                .map(position -> "(" + order.orElseThrow().at(position) + " OR "
                        + order.orElseThrow().after(position) + ")");
    }

    /** All the pages, as a person would write it. */
    String plainSql() {
        return select("*", Stream.empty());
    }

    private String select(String items, Stream<String> range) {
        String where = Stream.concat(Stream.of(condition), range)
                .filter(part -> !part.isEmpty())
                .collect(joining(" AND "));
        Optional<String> by = order.map(KeyOrder::orderBy)
                .or(() -> table.column(view.sortColumn())
                        .map(column -> Printer.identifier(column.name()) + (view.descending() ? " DESC" : "")));
        return "SELECT " + items + "\nFROM " + Printer.identifier(view.table())
                + (where.isEmpty() ? "" : "\nWHERE " + where)
                + by.map("\nORDER BY "::concat).orElse("");
    }
}
