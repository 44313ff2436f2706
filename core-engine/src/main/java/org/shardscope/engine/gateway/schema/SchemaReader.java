package org.shardscope.engine.gateway.schema;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.Column;
import org.shardscope.engine.catalog.Column.Trait;
import org.shardscope.engine.catalog.Schema;
import org.shardscope.engine.catalog.TableSchema;
import org.shardscope.engine.catalog.View;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.ServerConnection;

/** Reads the schema of a connection's database from information_schema. */
final class SchemaReader {
    private static final String COLUMNS = """
            SELECT table_name, column_name, column_type, collation_name, column_default, generation_expression,
                is_nullable, extra
            FROM information_schema.columns WHERE table_schema = DATABASE() ORDER BY ordinal_position""";
    private static final String KEYS = """
            SELECT table_name, index_name, column_name, non_unique
            FROM information_schema.statistics WHERE table_schema = DATABASE() ORDER BY seq_in_index""";
    private static final String FOREIGN_KEY_COLUMNS = """
            SELECT table_name, constraint_name, column_name, referenced_table_name, referenced_column_name
            FROM information_schema.key_column_usage
            WHERE table_schema = DATABASE() AND referenced_table_name IS NOT NULL ORDER BY ordinal_position""";
    private static final String FOREIGN_KEY_RULES = """
            SELECT constraint_name, delete_rule, update_rule
            FROM information_schema.referential_constraints WHERE constraint_schema = DATABASE()""";
    private static final String TRIGGERS =
            "SELECT event_object_table FROM information_schema.triggers WHERE event_object_schema = DATABASE()";
    /** MariaDB's JSON is LONGTEXT with this check. */
    private static final String JSON_CHECKS = """
            SELECT table_name, check_clause FROM information_schema.check_constraints
            WHERE constraint_schema = DATABASE() AND level = 'Column'""";

    private static final String VIEWS =
            "SELECT table_name, view_definition FROM information_schema.views WHERE table_schema = DATABASE()";

    private final ServerConnection server;
    private final ServerKind kind;

    SchemaReader(ServerConnection server, ServerKind kind) {
        this.server = server;
        this.kind = kind;
    }

    Schema read() {
        Map<String, List<Row>> columns = byName(server.query(COLUMNS), 0);
        Map<String, List<Row>> keys = byName(server.query(KEYS), 0);
        Map<String, List<Row>> foreignKeys = byName(server.query(FOREIGN_KEY_COLUMNS), 0);
        Map<String, List<Row>> rules = byName(server.query(FOREIGN_KEY_RULES), 0);
        Set<String> withTriggers = byName(server.query(TRIGGERS), 0).keySet();
        Map<String, List<Row>> checks = kind == ServerKind.MARIADB ? byName(server.query(JSON_CHECKS), 0) : Map.of();
        List<View> views = new ArrayList<>();
        for (Row view : server.query(VIEWS)) {
            // A view whose table is gone has no columns.
            List<Row> own = requireNonNullElse(columns.remove(text(view, 0)), List.of());
            views.add(new View(text(view, 0), texts(own, 1), text(view, 1)));
        }
        List<TableSchema> tables = new ArrayList<>();
        columns.forEach((table, rows) -> tables.add(new TableSchema(
                table,
                rows.stream()
                        .filter(row -> !text(row, 1).equals(HiddenKey.NAME))
                        .map(row -> column(row, texts(checks.getOrDefault(table, List.of()), 1)))
                        .toList(),
                keys(keys.getOrDefault(table, List.of())),
                foreignKeys(foreignKeys.getOrDefault(table, List.of()), rules),
                withTriggers.contains(table))));
        return Schema.of(tables, views);
    }

    private Column column(Row row, List<String> checks) {
        String extra = text(row, 7).toLowerCase(Locale.ROOT);
        Set<Trait> traits = EnumSet.noneOf(Trait.class);
        if (text(row, 6).equals("NO")) {
            traits.add(Trait.NOT_NULL);
        }
        Map.of("auto_increment", Trait.AUTO_INCREMENT, "invisible", Trait.INVISIBLE, "on update", Trait.ON_UPDATE_NOW)
                .forEach((word, trait) -> {
                    if (extra.contains(word)) {
                        traits.add(trait);
                    }
                });
        String generated = text(row, 5).isEmpty() ? null : expression(text(row, 5));
        boolean json = text(row, 2).equals("longtext")
                && checks.contains("json_valid(`" + text(row, 1).replace("`", "``") + "`)");
        return new Column(
                text(row, 1),
                json ? "json" : text(row, 2),
                row.text(3),
                generated == null ? defaultSql(row, extra) : null,
                generated,
                traits);
    }

    /** MariaDB gives a default as SQL. MySQL gives a constant's bare value, and marks an expression in EXTRA. */
    private @Nullable String defaultSql(Row row, String extra) {
        String value = row.text(4);
        if (value == null || kind == ServerKind.MARIADB) {
            return "NULL".equals(value) ? null : value;
        }
        if (extra.contains("default_generated")) {
            return expression(value);
        }
        String type = text(row, 2);
        boolean bare = type.matches("(bit|\\w*int|decimal|float|double)\\b.*")
                || (type.contains("binary(") && value.startsWith("0x"));
        return bare ? value : Expression.Literal.string(value).sql();
    }

    /** MySQL shows a stored expression with its quotes and backslashes escaped once more. */
    private String expression(String shown) {
        return kind == ServerKind.MYSQL ? shown.replaceAll("\\\\(['\\\\])", "$1") : shown;
    }

    private static List<TableSchema.Key> keys(List<Row> rows) {
        List<TableSchema.Key> keys = new ArrayList<>();
        byName(rows, 1).forEach((name, parts) -> {
            if (!name.equals(HiddenKey.NAME)) {
                keys.add(new TableSchema.Key(
                        name, texts(parts, 2), text(parts.getFirst(), 3).equals("0")));
            }
        });
        return keys;
    }

    private static List<TableSchema.ForeignKey> foreignKeys(List<Row> rows, Map<String, List<Row>> rules) {
        List<TableSchema.ForeignKey> keys = new ArrayList<>();
        byName(rows, 1)
                .forEach((name, parts) -> rules.getOrDefault(name, List.of()).stream()
                        .limit(1)
                        .forEach(rule -> keys.add(new TableSchema.ForeignKey(
                                name,
                                texts(parts, 2),
                                text(parts.getFirst(), 3),
                                texts(parts, 4),
                                text(rule, 1),
                                text(rule, 2)))));
        return keys;
    }

    private static Map<String, List<Row>> byName(List<Row> rows, int column) {
        return rows.stream()
                .collect(Collectors.groupingBy(row -> text(row, column), LinkedHashMap::new, Collectors.toList()));
    }

    private static List<String> texts(List<Row> rows, int column) {
        return rows.stream().map(row -> text(row, column)).toList();
    }

    private static String text(Row row, int column) {
        return requireNonNullElse(row.text(column), "");
    }
}
