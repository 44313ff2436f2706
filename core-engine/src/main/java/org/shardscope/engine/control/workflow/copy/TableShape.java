package org.shardscope.engine.control.workflow.copy;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.shardscope.engine.sql.Printer.identifier;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.shardscope.engine.inspect.SchemaReader;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.TableKey;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.ServerConnection;

/** A table as one server has it, with the hidden key that the gateway's catalog leaves out. */
public record TableShape(TableName name, List<Field> fields, List<TableKey> indexes) {

    /** The keys of a table's next rows, and the exact literals of the last of them. */
    public record Chunk(List<Key> keys, List<String> last) {}

    public static TableShape read(ServerConnection server, TableName name) {
        return find(server, name)
                .orElseThrow(() -> new SqlError(ErrorCode.NO_SUCH_TABLE, "Table '%s' doesn't exist".formatted(name)));
    }

    public static Optional<TableShape> find(ServerConnection server, TableName name) {
        return SchemaReader.around(server, name)
                .table(name.name())
                .map(table -> new TableShape(
                        name,
                        table.columns().stream()
                                .map(column -> new Field(column.asStored()))
                                .toList(),
                        table.keys().stream()
                                .filter(key -> key.kind() != TableKey.Kind.FULLTEXT)
                                .sorted(Comparator.comparing(TableKey::name))
                                .toList()));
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
    public List<TableKey> identities() {
        return indexes.stream()
                .filter(index -> index.unique() && index.columns().stream().allMatch(this::isStoredAndNeverNull))
                .sorted(Comparator.comparing((TableKey index) -> !index.whole())
                        .thenComparing(index -> !index.primary()))
                .toList();
    }

    private boolean isStoredAndNeverNull(String column) {
        return findField(column)
                .filter(field -> !field.column().virtual() && !field.column().nullable())
                .isPresent();
    }

    /** The first of the {@link #identities}. A table that has none is refused. */
    public TableKey identity() {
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
    public Chunk nextKeys(ServerConnection server, TableKey index, List<String> after, int limit) {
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
        return Long.parseLong(requireNonNull(
                server.query("SELECT COUNT(*) FROM " + sqlName()).getFirst().text(0)));
    }

    public boolean isEmpty(ServerConnection server) {
        return server.query("SELECT 1 FROM " + sqlName() + " LIMIT 1").isEmpty();
    }
}
