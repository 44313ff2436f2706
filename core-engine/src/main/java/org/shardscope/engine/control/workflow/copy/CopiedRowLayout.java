package org.shardscope.engine.control.workflow.copy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.collations.Collations;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.sql.TypedJson;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;
import org.shardscope.engine.wire.ServerConnection;

/** Whole rows as they are selected to be copied or compared: values, key, sharding key, then a flag for each JSON value. */
final class CopiedRowLayout {
    private final TableName table;
    private final List<Field> stored;
    private final KeyFields key;
    private final List<Field> json;
    private final int flagOffset;
    private final String selectList;

    CopiedRowLayout(TableShape shape, List<Field> shardingKey) {
        table = shape.name();
        stored = shape.fields().stream()
                .filter(field -> !field.column().virtual())
                .toList();
        key = shape.fields(shape.identity().columns());
        json = written().filter(Field::isBinaryJson).toList();
        flagOffset = stored.size() + key.size() + shardingKey.size();
        selectList = Stream.of(
                        stored.stream().map(Field::exactExpression),
                        Stream.of(key.expressions()),
                        shardingKey.stream().map(Field::vindexExpression),
                        json.stream().map(Field::sqlName).map(TypedJson::isNeeded))
                .flatMap(Function.identity())
                .collect(joining(", "));
    }

    private Stream<Field> written() {
        return stored.stream().filter(field -> !field.column().generated());
    }

    KeyFields key() {
        return key;
    }

    int vindexOffset() {
        return stored.size() + key.size();
    }

    RowStream select(ServerConnection server, TableName from, String condition) {
        return (RowStream)
                server.execute("SELECT " + selectList + " FROM " + Printer.print(from) + " WHERE " + condition);
    }

    Key keyOf(Row row) {
        return key.read(row, stored.size());
    }

    String insertInto(TableName target) {
        return written()
                .map(Field::sqlName)
                .collect(joining(", ", "INSERT INTO " + Printer.print(target) + " (", ") VALUES "));
    }

    /** Whether {@link #values} must ask the source more about this row. */
    boolean hasTypedJson(Row row) {
        return json.stream().anyMatch(field -> isTyped(row, field));
    }

    private boolean isTyped(Row row, Field field) {
        return field.isBinaryJson() && "1".equals(row.text(flagOffset + json.indexOf(field)));
    }

    /** The row's part of an INSERT. */
    String values(Row row, ServerConnection source) {
        StringJoiner values = new StringJoiner(",", "(", ")");
        for (int i = 0; i < stored.size(); i++) {
            Field field = stored.get(i);
            if (field.column().generated()) {
                continue;
            }
            values.add(
                    isTyped(row, field)
                            ? TypedJson.rebuild(
                                    sql -> source.query(sql).stream()
                                            .map(CopiedRowLayout::texts)
                                            .toList(),
                                    field.sqlName(),
                                    requireNonNull(row.bytes(i)),
                                    Printer.print(table) + " WHERE " + key.matching(List.of(keyOf(row))))
                            : field.exactLiteral(row.bytes(i)));
        }
        return values.toString();
    }

    private static List<String> texts(Row row) {
        return IntStream.range(0, row.size())
                .mapToObj(i -> requireNonNullElse(row.text(i), ""))
                .toList();
    }

    /** Equal for two rows only if every stored value has the same bytes. */
    String digest(Row row) {
        int last = stored.size() - 1;
        return Hashing.sha256()
                .hashBytes(row.payload(), 0, row.offset(last) + Math.max(row.length(last), 0))
                .toString();
    }

    /** The row for a person to read. An ENUM or SET shows its number. */
    Map<String, String> display(Row row, Collations collations) {
        Map<String, String> cells = new LinkedHashMap<>();
        for (int i = 0; i < stored.size(); i++) {
            cells.put(
                    stored.get(i).name(), Ascii.truncate(stored.get(i).display(row.bytes(i), collations), 128, "..."));
        }
        return cells;
    }
}
