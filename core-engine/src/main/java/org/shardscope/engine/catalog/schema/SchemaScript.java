package org.shardscope.engine.catalog.schema;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.shardscope.collations.Collations;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.sql.ColumnSpec;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.DdlDetail;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.ObjectKind;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Script;
import org.shardscope.engine.sql.Statement.Ddl;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.sql.TableOptions;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** Builds a schema from CREATE TABLE and CREATE VIEW statements, for planning with no server. */
public final class SchemaScript {
    private final Dialect dialect;
    private final Map<String, TableSchema> tables = new HashMap<>();
    private final Map<String, ViewSchema> views = new HashMap<>();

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
        if (ddl.action() == Ddl.Action.DROP && (ddl.kind() == ObjectKind.TABLE || ddl.kind() == ObjectKind.VIEW)) {
            ddl.names().forEach(name -> (ddl.kind() == ObjectKind.TABLE ? tables : views).remove(name.name()));
            return;
        }
        switch (ddl.detail()) {
            case CreateTable create -> {
                String name = ddl.names().getFirst().name();
                tables.put(name, table(name, create));
            }
            case DdlDetail.CreateView(List<String> columns, Query query) -> {
                String name = ddl.names().getFirst().name();
                views.put(name, new ViewSchema(name, columns, Printer.print(query)));
            }
            case DdlDetail.AlterTable alter -> {
                if (alter.changesColumnsOrName()) {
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
        return new TableSchema(
                name,
                create.columns().stream().map(spec -> column(spec, create)).toList(),
                create.keys(),
                create.foreignKeys(),
                false);
    }

    private Column column(ColumnSpec spec, CreateTable table) {
        boolean inPrimaryKey = table.keys().stream()
                .anyMatch(key -> key.primary() && key.columns().stream().anyMatch(spec.name()::equalsIgnoreCase));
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
        ColumnSpec.DataType type = spec.type();
        boolean listsValues = type.name().equals("enum") || type.name().equals("set");
        String arguments = type.arguments().stream()
                .map(argument -> listsValues ? "'" + argument.replace("'", "''") + "'" : argument)
                .collect(Collectors.joining(","));
        return new Column(
                spec.name(),
                type.name() + (arguments.isEmpty() ? "" : "(" + arguments + ")") + (type.unsigned() ? " unsigned" : ""),
                listsValues || type.name().endsWith("char") || type.name().endsWith("text")
                        ? collation(type, table.options())
                        : null,
                spec.defaultSql(),
                spec.generatedSql(),
                traits);
    }

    /** A keyspace's own character set is utf8mb4. */
    private String collation(ColumnSpec.DataType type, TableOptions options) {
        String named = type.collation() != null || type.charset() != null
                ? type.collation()
                : options.value("collate").orElse(null);
        String charset = Objects.requireNonNullElse(
                type.charset(), named == null ? options.value("charset").orElse("utf8mb4") : named.split("_", 2)[0]);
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
