package org.shardscope.engine.control.workflow.copy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.shardscope.engine.sql.Printer.identifier;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.shardscope.engine.catalog.Column;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.ServerConnection;

/** A table as one server has it, with the hidden key that the gateway's catalog leaves out. */
public record TableShape(TableName name, List<Field> fields, List<Index> indexes) {
    /** An index is whole if no part of it is a prefix or an expression. */
    public record Index(String name, List<String> columns, boolean unique, boolean whole) {}

    /** The keys of a table's next rows, and the exact literals of the last of them. */
    public record Chunk(List<Key> keys, List<String> last) {}

    public static TableShape read(ServerConnection server, TableName name) {
        return find(server, name)
                .orElseThrow(() -> new SqlError(ErrorCode.NO_SUCH_TABLE, "Table '%s' doesn't exist".formatted(name)));
    }

    public static Optional<TableShape> find(ServerConnection server, TableName name) {
        String where = " WHERE table_schema = %s AND table_name = %s"
                .formatted(
                        Literal.string(requireNonNull(name.schema())).sql(),
                        Literal.string(name.name()).sql());
        List<Field> fields = server.query("""
                        SELECT column_name, column_type, collation_name, column_default, generation_expression,
                            is_nullable, extra, character_set_name FROM information_schema.columns""" + where + " ORDER BY ordinal_position").stream()
                .map(TableShape::field)
                .toList();
        Map<String, List<Row>> parts =
                server.query("""
                        SELECT index_name, column_name, non_unique, sub_part IS NULL AND column_name IS NOT NULL
                        FROM information_schema.statistics""" + where + " AND index_type <> 'FULLTEXT' ORDER BY seq_in_index").stream()
                        .collect(Collectors.groupingBy(row -> text(row, 0), TreeMap::new, Collectors.toList()));
        List<Index> indexes = new ArrayList<>();
        parts.forEach((index, rows) -> indexes.add(new Index(
                index,
                rows.stream().map(row -> text(row, 1)).toList(),
                text(rows.getFirst(), 2).equals("0"),
                rows.stream().allMatch(row -> text(row, 3).equals("1")))));
        return fields.isEmpty() ? Optional.empty() : Optional.of(new TableShape(name, fields, indexes));
    }

    private static Field field(Row row) {
        String extra = text(row, 6).toLowerCase(Locale.ROOT);
        Set<Column.Trait> traits = EnumSet.noneOf(Column.Trait.class);
        if (text(row, 5).equals("NO")) {
            traits.add(Column.Trait.NOT_NULL);
        }
        if (extra.contains("auto_increment")) {
            traits.add(Column.Trait.AUTO_INCREMENT);
        }
        if (extra.contains("on update")) {
            traits.add(Column.Trait.ON_UPDATE_NOW);
        }
        String generated = text(row, 4).isEmpty() ? null : text(row, 4);
        Column column = new Column(text(row, 0), text(row, 1), row.text(2), row.text(3), generated, traits);
        return new Field(column, row.text(7), extra.contains("virtual"));
    }

    private static String text(Row row, int column) {
        return requireNonNullElse(row.text(column), "");
    }

    public String sqlName() {
        return Printer.print(name);
    }

    public Optional<Field> findField(String column) {
        return fields.stream().filter(field -> field.column().isNamed(column)).findFirst();
    }

    public KeyFields fields(List<String> columns) {
        return new KeyFields(columns.stream()
                .map(column -> findField(column)
                        .orElseThrow(() -> SqlError.general("The table %s has no column '%s'".formatted(name, column))))
                .toList());
    }

    /** The indexes that tell every row from every other, the cheapest to walk first. */
    public List<Index> identities() {
        return indexes.stream()
                .filter(index -> index.unique() && index.columns().stream().allMatch(this::isStoredAndNeverNull))
                .sorted(Comparator.comparing((Index index) -> !index.whole())
                        .thenComparing(index -> !index.name().equals("PRIMARY")))
                .toList();
    }

    private boolean isStoredAndNeverNull(String column) {
        return findField(column)
                .filter(field -> !field.virtual() && !field.column().nullable())
                .isPresent();
    }

    /** The first of the {@link #identities}. A table that has none is refused. */
    public Index identity() {
        return identities().stream()
                .findFirst()
                .orElseThrow(() -> SqlError.unsupported(
                        "copying the table %s, whose rows no key tells apart. Give it a primary key".formatted(name)));
    }

    public boolean hasCounter() {
        return fields.stream().anyMatch(field -> field.column().autoIncrement());
    }

    /** Whether the other table stores the same values in columns of the same names. */
    public boolean hasColumnsOf(TableShape other) {
        return valueTypes().equals(other.valueTypes());
    }

    private List<String> valueTypes() {
        return fields.stream()
                .map(Field::column)
                .map(column -> String.join(
                        " ",
                        column.name(),
                        column.columnType(),
                        column.collation(),
                        column.generatedSql(),
                        String.valueOf(column.nullable())))
                .toList();
    }

    /** Reads on in the order of an index, from the start if {@code after} is empty. Keys with a NULL are left out. */
    public Chunk nextKeys(ServerConnection server, Index index, List<String> after, int limit) {
        KeyFields key = fields(index.columns());
        String present = key.fields().stream()
                .filter(field -> field.column().nullable())
                .map(field -> " AND " + field.sqlName() + " IS NOT NULL")
                .collect(joining());
        List<Row> rows = server.query("SELECT %s, %s FROM %s FORCE INDEX (%s) WHERE %s%s ORDER BY %s LIMIT %s"
                .formatted(
                        key.expressions(),
                        key.fields().stream().map(Field::exactExpression).collect(joining(", ")),
                        sqlName(),
                        identifier(index.name()),
                        after.isEmpty() ? "TRUE" : key.after(after),
                        present,
                        key.names(),
                        limit));
        List<String> last = rows.isEmpty()
                ? after
                : IntStream.range(0, key.size())
                        .mapToObj(i ->
                                key.fields().get(i).exactLiteral(rows.getLast().bytes(key.size() + i)))
                        .toList();
        return new Chunk(rows.stream().map(row -> key.read(row, 0)).toList(), last);
    }

    public long count(ServerConnection server) {
        return Long.parseLong(
                text(server.query("SELECT COUNT(*) FROM " + sqlName()).getFirst(), 0));
    }

    public boolean isEmpty(ServerConnection server) {
        return server.query("SELECT 1 FROM " + sqlName() + " LIMIT 1").isEmpty();
    }
}
