package org.shardscope.engine.catalog.schema;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
            case DdlDetail.DatabaseOptions _ -> {}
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
            return new TableSchema(name, model.columns(), model.keys(), List.of(), false, model.collation());
        }
        DeclaredColumns declared = DeclaredColumns.inKeyspace(
                        dialect.isMariaDb() ? ServerKind.MARIADB : ServerKind.MYSQL)
                .under(create.options());
        return new TableSchema(
                name,
                create.columns().stream()
                        .map(spec -> declared.column(spec, inPrimaryKey(spec, create)))
                        .toList(),
                create.keys(),
                create.foreignKeys(),
                false,
                declared.tableCollation());
    }

    private static boolean inPrimaryKey(ColumnSpec spec, CreateTable table) {
        return table.keys().stream()
                .anyMatch(key -> key.primary() && key.columns().stream().anyMatch(spec.name()::equalsIgnoreCase));
    }
}
