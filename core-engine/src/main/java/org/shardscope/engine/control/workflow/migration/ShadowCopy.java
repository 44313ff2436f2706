package org.shardscope.engine.control.workflow.migration;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.control.workflow.copy.Definitions;
import org.shardscope.engine.control.workflow.copy.Field;
import org.shardscope.engine.control.workflow.copy.Inserts;
import org.shardscope.engine.control.workflow.copy.Key;
import org.shardscope.engine.control.workflow.copy.KeyFields;
import org.shardscope.engine.control.workflow.copy.PrimaryConnections;
import org.shardscope.engine.control.workflow.copy.TableCopy;
import org.shardscope.engine.control.workflow.copy.TableShape;
import org.shardscope.engine.sql.DdlDetail;
import org.shardscope.engine.sql.TableKey;
import org.shardscope.engine.wire.ServerConnection;

/** Fills a {@link Shadow} by INSERT ... SELECT, so the server converts each value as its own ALTER TABLE would. */
final class ShadowCopy implements TableCopy {
    private final Shadow shadow;
    private final TableShape before;
    private final TableShape after;

    /** The new column for each old one that stays. */
    private final Map<Field, Field> kept = new LinkedHashMap<>();

    private final TableKey index;
    private final String settings;
    private final String insert;

    ShadowCopy(Shadow shadow, PrimaryConnections links) {
        this.shadow = shadow;
        ServerConnection server = links.to(shadow.shard());
        before = TableShape.read(server, shadow.change().table());
        after = TableShape.read(server, shadow.name());
        DdlDetail.AlterTable alter = shadow.change().columns();
        for (Field old : before.fields()) {
            if (alter.dropped().stream().noneMatch(old.column()::isNamed)) {
                String name = alter.renamed().entrySet().stream()
                        .filter(rename -> old.column().isNamed(rename.getKey()))
                        .map(Map.Entry::getValue)
                        .findFirst()
                        .orElse(old.name());
                kept.put(
                        old,
                        after.findField(name)
                                .orElseThrow(() -> shadow.change().refusal("loses track of the column " + old.name())));
            }
        }
        index = before.identities().stream()
                .filter(this::survives)
                .findFirst()
                .orElseThrow(() -> shadow.change().refusal("leaves no key by which to match old rows with new"));
        if (after.identities().isEmpty()) {
            throw shadow.change().refusal("leaves it with no unique key");
        }
        settings = settings();
        insert = insert(server.kind());
    }

    /** Whether each value of the key still tells its row apart, and an index still finds it. */
    private boolean survives(TableKey key) {
        List<Field> fields = before.fields(key.columns()).fields();
        return fields.stream().allMatch(old -> kept.containsKey(old) && keepsValues(old, newer(old)))
                && after.indexes().stream()
                        .anyMatch(other -> fields.stream()
                                .anyMatch(old -> newer(old)
                                        .column()
                                        .isNamed(other.columns().getFirst())));
    }

    private static boolean keepsValues(Field old, Field changed) {
        Column one = old.column();
        Column other = changed.column();
        if (other.generated() && !Objects.equals(one.generatedSql(), other.generatedSql())) {
            return false;
        }
        return switch (TypeFamily.of(one)) {
            case INTEGER -> TypeFamily.of(other) == TypeFamily.INTEGER;
            case TEXT ->
                TypeFamily.of(other) == TypeFamily.TEXT
                        && (one.dataType().equals("char") || !other.dataType().equals("char"))
                        && (Objects.equals(old.charset(), changed.charset())
                                || Stream.of("ascii", "latin1", "utf")
                                        .anyMatch(String.valueOf(old.charset())::startsWith));
            case BINARY ->
                one.columnType().equals(other.columnType()) || other.dataType().equals("varbinary");
            default ->
                one.columnType().equals(other.columnType()) && Objects.equals(one.collation(), other.collation());
        };
    }

    private Field newer(Field old) {
        return requireNonNull(kept.get(old));
    }

    /** Always strict, so that no value is cut short. Dates that are already there stay, even if the client's mode forbids them. */
    private String settings() {
        boolean makesDates = after.fields().stream()
                .filter(field -> Set.of("date", "datetime", "timestamp")
                        .contains(field.column().dataType()))
                .anyMatch(field -> kept.entrySet().stream()
                        .noneMatch(pair -> pair.getValue().equals(field)
                                && pair.getKey()
                                        .column()
                                        .dataType()
                                        .equals(field.column().dataType())));
        boolean timestampKey = key().fields().stream()
                .anyMatch(field -> field.column().dataType().equals("timestamp"));
        if (timestampKey && makesDates) {
            throw shadow.change().refusal("adds or converts dates, in a table whose key has a TIMESTAMP");
        }
        String dates = makesDates
                ? Stream.of("NO_ZERO_DATE", "NO_ZERO_IN_DATE", "ALLOW_INVALID_DATES")
                        .map("IF(FIND_IN_SET('%1$s', @@sql_mode), '%1$s', NULL)"::formatted)
                        .collect(joining(", "))
                : "'ALLOW_INVALID_DATES'";
        return "SET sql_mode = CONCAT_WS(',', 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO', %s)%s"
                .formatted(dates, timestampKey ? ", time_zone = '+00:00'" : "");
    }

    private String insert(ServerKind server) {
        Map<String, String> values = new LinkedHashMap<>();
        kept.forEach((old, changed) -> values.put(changed.sqlName(), old.sqlName()));
        for (Field field : after.fields()) {
            Column column = field.column();
            if (column.generated()) {
                values.remove(field.sqlName());
            } else if (!column.nullable() && column.defaultSql() == null) {
                values.putIfAbsent(field.sqlName(), implicitDefault(column, server));
            }
        }
        return "INSERT INTO %s (%s) SELECT %s FROM %s WHERE "
                .formatted(
                        after.sqlName(),
                        String.join(", ", values.keySet()),
                        String.join(", ", values.values()),
                        before.sqlName());
    }

    /** What ALTER TABLE puts in a new NOT NULL column that has no default. */
    private static String implicitDefault(Column column, ServerKind server) {
        return switch (column.dataType()) {
            case "enum" -> "1";
            case "json" -> server == ServerKind.MYSQL ? "'null'" : "''";
            case "uuid", "inet6" -> "REPEAT(x'00', 16)";
            case "inet4" -> "REPEAT(x'00', 4)";
            default ->
                TypeFamily.of(column) == TypeFamily.TEXT || TypeFamily.of(column) == TypeFamily.BINARY ? "''" : "0";
        };
    }

    @Override
    public TableShape source() {
        return before;
    }

    @Override
    public TableKey index() {
        return index;
    }

    @Override
    public List<ShardId> sourceShards() {
        return List.of(shadow.shard());
    }

    @Override
    public List<Definitions.Located> targets() {
        return List.of(new Definitions.Located(shadow.shard(), shadow.name()));
    }

    @Override
    public Outcome sync(PrimaryConnections from, PrimaryConnections to, List<Key> keys) {
        ServerConnection server = to.to(shadow.shard());
        server.update(shadow.change().settings());
        server.update(settings);
        server.update("BEGIN");
        server.update("DELETE FROM " + after.sqlName() + " WHERE " + matching(keys, true));
        Map<Key, String> misfits = new HashMap<>();
        long written = Inserts.insert(
                keys.size(),
                (first, end) -> server.update(insert + matching(keys.subList(first, end), false)),
                (i, reason) -> misfits.put(keys.get(i), reason));
        server.update("COMMIT");
        return new Outcome(Map.of(shadow.shard(), written), misfits);
    }

    /** Text is matched byte for byte, since the new collation may find keys equal that the old one told apart. */
    private String matching(List<Key> keys, boolean inShadow) {
        List<Field> fields = key().fields();
        if (fields.stream().allMatch(old -> TypeFamily.of(old.column()) != TypeFamily.TEXT)) {
            return new KeyFields(inShadow ? fields.stream().map(this::newer).toList() : fields).matching(keys);
        }
        return keys.stream()
                .map(key -> IntStream.range(0, fields.size())
                        .mapToObj(i -> equal(
                                fields.get(i),
                                inShadow ? newer(fields.get(i)) : fields.get(i),
                                key.literals().get(i)))
                        .collect(joining(" AND ")))
                .collect(joining(" OR "));
    }

    private static String equal(Field old, Field field, String literal) {
        if (TypeFamily.of(old.column()) != TypeFamily.TEXT) {
            return field.sqlName() + " = " + literal;
        }
        return "%1$s = CONVERT(%2$s USING %3$s) COLLATE %4$s AND CAST(CONVERT(%1$s USING %5$s) AS BINARY) = CAST(%2$s AS BINARY)"
                .formatted(
                        field.sqlName(),
                        literal,
                        field.charset(),
                        field.column().collation(),
                        old.charset());
    }
}
