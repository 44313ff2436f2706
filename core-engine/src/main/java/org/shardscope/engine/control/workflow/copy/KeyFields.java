package org.shardscope.engine.control.workflow.copy;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.shardscope.engine.binlog.LoggedTable;
import org.shardscope.engine.wire.Row;

/** Columns by which rows are found. Servers do all comparing of them, so every collation is its own judge. */
public record KeyFields(List<Field> fields) {
    public int size() {
        return fields.size();
    }

    public String names() {
        return fields.stream().map(Field::sqlName).collect(joining(", "));
    }

    /** What to select for {@link #read}. */
    public String expressions() {
        return fields.stream().map(Field::expression).collect(joining(", "));
    }

    public Key read(Row row, int offset) {
        return new Key(IntStream.range(0, size())
                .mapToObj(i -> fields.get(i).literal(row.bytes(offset + i)))
                .toList());
    }

    Key read(LoggedTable table, Row image) {
        return new Key(fields.stream()
                .map(field -> field.literal(image.bytes(table.columns().indexOf(field.name()))))
                .toList());
    }

    /** A condition for the rows that have one of these keys. */
    public String matching(Collection<Key> keys) {
        if (size() == 1) {
            return keys.stream().map(key -> key.literals().getFirst()).collect(joining(", ", names() + " IN (", ")"));
        }
        return keys.stream().map(key -> equal(key.literals(), size())).collect(joining(" OR ", "(", ")"));
    }

    /** A condition for the rows that sort after one with these exact literals. */
    String after(List<String> literals) {
        return IntStream.range(0, size())
                .mapToObj(i -> (i == 0 ? "" : equal(literals, i) + " AND ")
                        + fields.get(i).sqlName() + " > " + literals.get(i))
                .collect(joining(" OR ", "(", ")"));
    }

    /** A condition for the rows after one, or from the start if that is empty, up to and with another. */
    String between(List<String> after, List<String> last) {
        return (after.isEmpty() ? "" : after(after) + " AND ") + "NOT " + after(last);
    }

    private String equal(List<String> literals, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> fields.get(i).sqlName() + " = " + literals.get(i))
                .collect(joining(" AND "));
    }
}
