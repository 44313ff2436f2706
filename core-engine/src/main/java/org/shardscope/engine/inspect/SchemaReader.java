package org.shardscope.engine.inspect;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.Column.Trait;
import org.shardscope.engine.catalog.schema.Schema;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.catalog.schema.ViewSchema;
import org.shardscope.engine.sql.CellForm;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.ForeignKey;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.TableKey;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.ServerConnection;

/** Reads one database's tables and views from a server, with all that the engine hides from its clients. */
public final class SchemaReader {
    /** A table's TABLE_TYPE and ENGINE. */
    public record Storage(String type, String engine) {
        public boolean isPlainTable() {
            return type.equals("BASE TABLE");
        }
    }

    private final ServerConnection server;
    private final Dialect dialect;
    private final String database;

    public SchemaReader(ServerConnection server, String database) {
        this.server = server;
        this.dialect = Dialect.ofVersion(server.serverVersion());
        this.database = database;
    }

    /** For the database of a table whose name has one. */
    public static SchemaReader around(ServerConnection server, TableName table) {
        return new SchemaReader(server, requireNonNull(table.schema()));
    }

    public Schema schema() {
        return read(null);
    }

    /** Only the tables and views of these names. */
    public Schema schema(Collection<String> names) {
        Map<String, TableSchema> tables = new HashMap<>();
        Map<String, ViewSchema> views = new HashMap<>();
        for (String name : names) {
            Schema one = read(name);
            tables.putAll(one.tables());
            views.putAll(one.views());
        }
        return new Schema(tables, views);
    }

    private Schema read(@Nullable String only) {
        Map<String, TableSchema> tables = tables(only);
        List<ViewSchema> views = new ArrayList<>();
        for (Row view : select("table_name, view_definition", "views", only, "")) {
            // A view whose table is gone has no columns.
            TableSchema shape = tables.remove(text(view, 0));
            List<Column> columns = shape == null ? List.of() : shape.columns();
            views.add(new ViewSchema(
                    text(view, 0), columns.stream().map(Column::name).toList(), text(view, 1)));
        }
        return Schema.of(tables.values(), views);
    }

    /** A view is read as a table with no keys. */
    public Optional<TableSchema> table(String name) {
        return tables(name).values().stream().findFirst();
    }

    /** The names of the plain tables. This opens none of them, and so waits for no lock. */
    public List<String> tableNames() {
        return texts(select("table_name", "tables", null, " AND table_type = 'BASE TABLE'"), 0);
    }

    public Optional<Storage> storage(String table) {
        return select("table_type, engine", "tables", table, "").stream()
                .findFirst()
                .map(row -> new Storage(text(row, 0), text(row, 1)));
    }

    /** The columns of the primary key, or of the unique key that the server uses as one, in the table's order. */
    public List<String> rowKey(String table) {
        return texts(select("column_name", "columns", table, " AND column_key = 'PRI' ORDER BY ordinal_position"), 0);
    }

    /** The statement that makes the table. Empty if it is a view; fails if there is neither. */
    public Optional<CreateTable> createTable(String table) {
        return CreateTable.shown(showCreate(table), dialect);
    }

    /** The statement that makes the table or view, without the AUTO_INCREMENT counter. */
    public String definition(String table) {
        String shown = showCreate(table);
        return CreateTable.shown(shown, dialect)
                .map(create -> create.withoutCounter().sql())
                .orElse(shown);
    }

    private String showCreate(String table) {
        return text(
                server.query("SHOW CREATE TABLE " + Printer.print(new TableName(database, table)))
                        .getFirst(),
                1);
    }

    /** @param only null for all tables */
    private Map<String, TableSchema> tables(@Nullable String only) {
        Map<String, List<Row>> columns = byName(
                select(
                        "table_name, column_name, column_type, collation_name, column_default, generation_expression, is_nullable, extra",
                        "columns",
                        only,
                        " ORDER BY ordinal_position"),
                0);
        Map<String, TableSchema> tables = new HashMap<>();
        if (columns.isEmpty()) {
            return tables;
        }
        Map<String, List<Row>> keys = byName(
                select(
                        "table_name, index_name, column_name, non_unique, index_type, sub_part, "
                                + (dialect.isMariaDb() ? "NULL" : "expression"),
                        "statistics",
                        only,
                        " ORDER BY seq_in_index"),
                0);
        Map<String, List<Row>> references = byName(
                select(
                        "table_name, constraint_name, column_name, NULLIF(referenced_table_schema, table_schema), referenced_table_name, referenced_column_name",
                        "key_column_usage",
                        only,
                        " AND referenced_table_name IS NOT NULL ORDER BY ordinal_position"),
                0);
        Map<String, List<Row>> actions = references.isEmpty()
                ? Map.of()
                : byName(
                        server.query(
                                "SELECT table_name, constraint_name, delete_rule, update_rule FROM information_schema.referential_constraints"
                                        + where("constraint_schema", "table_name", only)),
                        0);
        List<String> withTriggers = texts(
                server.query("SELECT event_object_table FROM information_schema.triggers"
                        + where("event_object_schema", "event_object_table", only)),
                0);
        Map<String, List<Row>> checks = !dialect.isMariaDb()
                ? Map.of()
                : byName(
                        server.query("SELECT table_name, check_clause FROM information_schema.check_constraints"
                                + where("constraint_schema", "table_name", only) + " AND level = 'Column'"),
                        0);
        Map<String, @Nullable String> collations = new HashMap<>();
        select("table_name, table_collation", "tables", only, "")
                .forEach(row -> collations.put(text(row, 0), row.text(1)));
        columns.forEach((table, rows) -> tables.put(
                table,
                new TableSchema(
                        table,
                        rows.stream()
                                .map(row -> column(row, texts(checks.getOrDefault(table, List.of()), 1)))
                                .toList(),
                        byName(keys.getOrDefault(table, List.of()), 1).values().stream()
                                .map(this::key)
                                .toList(),
                        foreignKeys(references.getOrDefault(table, List.of()), actions.getOrDefault(table, List.of())),
                        withTriggers.contains(table),
                        collations.get(table))));
        return tables;
    }

    private List<Row> select(String items, String view, @Nullable String table, String rest) {
        return server.query("SELECT %s FROM information_schema.%s%s%s"
                .formatted(items, view, where("table_schema", "table_name", table), rest));
    }

    private String where(String databaseColumn, String tableColumn, @Nullable String table) {
        return " WHERE " + databaseColumn + " = " + Literal.string(database).sql()
                + (table == null
                        ? ""
                        : " AND " + tableColumn + " = " + Literal.string(table).sql());
    }

    private Column column(Row row, List<String> checks) {
        String extra = text(row, 7).toLowerCase(Locale.ROOT);
        Set<Trait> traits = EnumSet.noneOf(Trait.class);
        if (text(row, 6).equals("NO")) {
            traits.add(Trait.NOT_NULL);
        }
        Map.of(
                        "auto_increment",
                        Trait.AUTO_INCREMENT,
                        "invisible",
                        Trait.INVISIBLE,
                        "on update",
                        Trait.ON_UPDATE_NOW,
                        "virtual",
                        Trait.VIRTUAL)
                .forEach((word, trait) -> {
                    if (extra.contains(word)) {
                        traits.add(trait);
                    }
                });
        String generated = text(row, 5).isEmpty() ? null : expression(text(row, 5));
        // MariaDB's JSON is LONGTEXT with this check.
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
        if (value == null || dialect.isMariaDb()) {
            return "NULL".equals(value) ? null : value;
        }
        if (extra.contains("default_generated")) {
            return expression(value);
        }
        String type = Column.dataTypeOf(text(row, 2));
        boolean bare =
                switch (CellForm.ofDataType(type)) {
                    case NUMBER, FLOAT, DOUBLE, BIT -> true;
                    case TEMPORAL, STRING -> type.endsWith("binary") && value.startsWith("0x");
                };
        return bare ? value : Literal.string(value).sql();
    }

    /** MySQL shows a stored expression with its quotes and backslashes escaped once more. */
    private String expression(String shown) {
        return dialect.isMariaDb() ? shown : shown.replace("\\'", "'").replace("\\\\", "\\");
    }

    private TableKey key(List<Row> parts) {
        Row first = parts.getFirst();
        TableKey.Kind kind =
                switch (text(first, 4)) {
                    case "FULLTEXT", "SPATIAL", "VECTOR" -> TableKey.Kind.valueOf(text(first, 4));
                    default ->
                        text(first, 1).equals(TableKey.PRIMARY_NAME)
                                ? TableKey.Kind.PRIMARY
                                : text(first, 3).equals("0") ? TableKey.Kind.UNIQUE : TableKey.Kind.INDEX;
                };
        return new TableKey(
                text(first, 1),
                kind,
                parts.stream()
                        .map(part -> new TableKey.Part(
                                text(part, 2),
                                part.isNull(5) ? 0 : Integer.parseInt(text(part, 5)),
                                part.isNull(6) ? null : expression(text(part, 6))))
                        .toList());
    }

    private static List<ForeignKey> foreignKeys(List<Row> references, List<Row> actions) {
        Map<String, List<Row>> rules = byName(actions, 1);
        List<ForeignKey> keys = new ArrayList<>();
        byName(references, 1)
                .forEach((name, parts) -> rules.getOrDefault(name, List.of())
                        .forEach(rule -> keys.add(new ForeignKey(
                                name,
                                texts(parts, 2),
                                new TableName(parts.getFirst().text(3), text(parts.getFirst(), 4)),
                                texts(parts, 5),
                                ForeignKey.Action.of(text(rule, 2)),
                                ForeignKey.Action.of(text(rule, 3))))));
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
