package org.shardscope.engine.catalog;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.shardscope.collations.Collations;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.sql.DdlDetail;
import org.shardscope.engine.sql.DdlDetail.ColumnSpec;
import org.shardscope.engine.sql.DdlDetail.CreateTable;
import org.shardscope.engine.sql.DdlDetail.KeySpec;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Script;
import org.shardscope.engine.sql.Statement.Ddl;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** Builds a schema from CREATE TABLE and CREATE VIEW statements, for planning with no server. */
public final class SchemaScript {
    private final Dialect dialect;
    private final Map<String, TableSchema> tables = new HashMap<>();
    private final Map<String, View> views = new HashMap<>();

    private SchemaScript(Dialect dialect) {
        this.dialect = dialect;
    }

    /**
     * Reads a schema file or a dump. Statements that define no table or view are passed over.
     *
     * @throws SqlError that names the line of a statement which cannot be read
     */
    public static Schema parse(String script, Dialect dialect) {
        SchemaScript schema = new SchemaScript(dialect);
        for (Script.Piece piece : Script.splitFile(script, dialect)) {
            try {
                if (Parser.parse(piece.text(), dialect) instanceof Ddl ddl) {
                    schema.apply(ddl);
                }
            } catch (SqlError e) {
                throw e.reworded("line " + piece.line() + ": " + e.getMessage());
            }
        }
        return new Schema(schema.tables, schema.views);
    }

    private void apply(Ddl ddl) {
        if (ddl.action() == Ddl.Action.DROP && ddl.objectKind().matches("table|view")) {
            ddl.names().forEach(name -> (ddl.objectKind().equals("table") ? tables : views).remove(name.name()));
            return;
        }
        switch (ddl.detail()) {
            case CreateTable create -> {
                String name = ddl.names().getFirst().name();
                tables.put(name, table(name, create));
            }
            case DdlDetail.CreateView(List<String> columns, Query query) -> {
                String name = ddl.names().getFirst().name();
                views.put(name, new View(name, columns, Printer.print(query)));
            }
            case DdlDetail.AlterTable alter -> {
                if (!alter.equals(new DdlDetail.AlterTable(List.of(), List.of(), Map.of(), Map.of(), null, false))) {
                    throw SqlError.unsupported("ALTER TABLE of columns in a schema file. Give the final CREATE TABLE");
                }
            }
            case null -> {}
        }
    }

    private TableSchema table(String name, CreateTable create) {
        if (create.asSelect() != null) {
            throw SqlError.unsupported("CREATE TABLE ... SELECT in a schema file. List the columns");
        }
        TableName like = create.like();
        if (like != null) {
            TableSchema model = tables.get(like.name());
            if (model == null) {
                throw new SqlError(ErrorCode.NO_SUCH_TABLE, "Table '%s' doesn't exist".formatted(like));
            }
            return new TableSchema(name, model.columns(), model.keys(), List.of(), false);
        }
        List<TableSchema.Key> keys =
                create.keys().stream().map(SchemaScript::key).toList();
        List<TableSchema.ForeignKey> foreignKeys = new ArrayList<>();
        for (DdlDetail.ForeignKey key : create.foreignKeys()) {
            foreignKeys.add(new TableSchema.ForeignKey(
                    name + "_ibfk_" + (foreignKeys.size() + 1),
                    key.columns(),
                    key.parent().name(),
                    key.parentColumns(),
                    key.onDelete().toUpperCase(Locale.ROOT),
                    key.onUpdate().toUpperCase(Locale.ROOT)));
        }
        return new TableSchema(
                name,
                create.columns().stream().map(spec -> column(spec, create)).toList(),
                keys,
                foreignKeys,
                false);
    }

    private static TableSchema.Key key(KeySpec spec) {
        boolean primary = spec.kind() == KeySpec.Kind.PRIMARY;
        String name = primary
                ? "PRIMARY"
                : Objects.requireNonNullElse(spec.name(), spec.columns().getFirst());
        return new TableSchema.Key(name, spec.columns(), primary || spec.kind() == KeySpec.Kind.UNIQUE);
    }

    private Column column(ColumnSpec spec, CreateTable table) {
        boolean inPrimaryKey = table.keys().stream()
                .anyMatch(key -> key.kind() == KeySpec.Kind.PRIMARY
                        && key.columns().stream().anyMatch(spec.name()::equalsIgnoreCase));
        Set<Column.Trait> traits = EnumSet.noneOf(Column.Trait.class);
        if (!spec.nullable() || inPrimaryKey) {
            traits.add(Column.Trait.NOT_NULL);
        }
        if (spec.autoIncrement()) {
            traits.add(Column.Trait.AUTO_INCREMENT);
        }
        if (spec.invisible()) {
            traits.add(Column.Trait.INVISIBLE);
        }
        DdlDetail.DataType type = spec.type();
        boolean listsValues = type.name().matches("enum|set");
        String arguments = type.arguments().stream()
                .map(argument -> listsValues ? "'" + argument.replace("'", "''") + "'" : argument)
                .collect(Collectors.joining(","));
        return new Column(
                spec.name(),
                type.name() + (arguments.isEmpty() ? "" : "(" + arguments + ")") + (type.unsigned() ? " unsigned" : ""),
                listsValues || type.name().matches("(var)?char|.*text") ? collation(type, table.options()) : null,
                spec.defaultValue() == null ? null : Printer.print(spec.defaultValue()),
                spec.generated() == null ? null : Printer.print(spec.generated()),
                traits);
    }

    /** A keyspace's own character set is utf8mb4. */
    private String collation(DdlDetail.DataType type, Map<String, String> options) {
        String named = type.collation() != null || type.charset() != null ? type.collation() : options.get("collate");
        String charset = Objects.requireNonNullElse(
                type.charset(), named == null ? options.getOrDefault("charset", "utf8mb4") : named.split("_", 2)[0]);
        if (type.binary() && type.collation() == null) {
            return charset + "_bin";
        }
        if (named != null) {
            return named;
        }
        return Collations.of(dialect.isMariaDb() ? ServerKind.MARIADB : ServerKind.MYSQL)
                .characterSet(charset)
                .orElseThrow(
                        () -> new SqlError(ErrorCode.UNKNOWN_CHARSET, "Unknown character set: '%s'".formatted(charset)))
                .defaultCollation()
                .name();
    }
}
