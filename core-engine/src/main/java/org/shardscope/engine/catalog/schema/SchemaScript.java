package org.shardscope.engine.catalog.schema;

import com.google.common.collect.Lists;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.sql.ColumnSpec;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.DdlDetail;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.ForeignKey;
import org.shardscope.engine.sql.ObjectKind;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Script;
import org.shardscope.engine.sql.Statement.Ddl;
import org.shardscope.engine.sql.TableAlteration;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.sql.TableOptions;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** Follows the statements that define one database, and so knows its schema with no server. */
public final class SchemaScript {
    private final Map<String, CreateTable> definitions = new LinkedHashMap<>();
    private final Map<String, String> viewDefinitions = new LinkedHashMap<>();
    private final Map<String, TableSchema> tables = new HashMap<>();
    private final Map<String, ViewSchema> views = new HashMap<>();
    private List<TableOptions.Option> databaseDefaults = List.of();

    /**
     * Statements that define no table or view are passed over.
     *
     * @throws SqlError that names the line of a statement which cannot be read
     */
    public static Schema parse(String script, Dialect dialect) {
        return of(script, dialect).schema();
    }

    /** As {@link #parse}. */
    public static SchemaScript of(String script, Dialect dialect) {
        SchemaScript schema = new SchemaScript();
        for (Script.Piece piece : Script.splitFile(script, dialect)) {
            try {
                if (Parser.parse(piece.text(), dialect) instanceof Ddl ddl) {
                    schema.apply(ddl);
                }
            } catch (SqlError e) {
                throw e.reworded("line " + piece.line() + ": " + e.getMessage());
            }
        }
        return schema;
    }

    public Schema schema() {
        return new Schema(tables, views);
    }

    /** Each table as it ends up, with its database's collation unless it has its own, in the order of their making. */
    public Map<String, CreateTable> tables() {
        return Collections.unmodifiableMap(definitions);
    }

    /** The statement that makes each view. */
    public Map<String, String> views() {
        return Collections.unmodifiableMap(viewDefinitions);
    }

    public void apply(Ddl ddl) {
        List<String> names = ddl.names().stream().map(TableName::name).toList();
        switch (ddl.detail()) {
            case CreateTable create -> {
                if (!ddl.conditional() || !definitions.containsKey(names.getFirst())) {
                    put(names.getFirst(), created(names.getFirst(), create));
                }
            }
            case DdlDetail.CreateView(List<String> columns, Query query) -> {
                views.put(names.getFirst(), new ViewSchema(names.getFirst(), columns, Printer.print(query)));
                viewDefinitions.remove(names.getFirst());
                viewDefinitions.put(names.getFirst(), ddl.text());
            }
            case DdlDetail.AlterTable alter -> alter(ddl, alter);
            case DdlDetail.DatabaseOptions database -> {
                if (!database.characters().isEmpty()) {
                    databaseDefaults = database.characters();
                }
            }
            case null -> applyPlain(ddl, names);
        }
    }

    private void applyPlain(Ddl ddl, List<String> names) {
        if (ddl.kind() == ObjectKind.INDEX) {
            alter(ddl, DdlDetail.AlterTable.NOTHING);
        } else if (ddl.action() == Ddl.Action.RENAME) {
            Lists.partition(names, 2).forEach(pair -> rename(pair.getFirst(), pair.getLast()));
        } else if (ddl.action() == Ddl.Action.DROP) {
            boolean all = ddl.kind() == ObjectKind.DATABASE;
            if (all || ddl.kind() == ObjectKind.TABLE) {
                definitions.keySet().removeIf(name -> all || names.contains(name));
                tables.keySet().retainAll(definitions.keySet());
            }
            if (all || ddl.kind() == ObjectKind.VIEW) {
                viewDefinitions.keySet().removeIf(name -> all || names.contains(name));
                views.keySet().retainAll(viewDefinitions.keySet());
            }
        }
    }

    private CreateTable created(String name, CreateTable create) {
        if (create.asSelect() != null) {
            throw SqlError.unsupported("CREATE TABLE ... SELECT in a schema file. List the columns");
        }
        if (create.like() instanceof TableName like) {
            return new TableAlteration(definition(like.name()))
                    .rename(name)
                    .result()
                    .without(ForeignKey.class::isInstance)
                    .withoutCounter();
        }
        CreateTable table = create;
        if (create.options().find("charset").isEmpty()
                && create.options().find("collate").isEmpty()) {
            for (TableOptions.Option option : databaseDefaults) {
                table = table.withOption(option.name(), option.value());
            }
        }
        return table;
    }

    private void alter(Ddl ddl, DdlDetail.AlterTable alter) {
        String name = ddl.names().getFirst().name();
        if (!definitions.containsKey(name) && (ddl.conditional() || !alter.changesColumnsOrName())) {
            return;
        }
        put(name, new TableAlteration(definition(name)).apply(ddl).result());
        String newName = alter.newName() instanceof TableName renamed ? renamed.name() : name;
        if (!alter.renamed().isEmpty()) {
            followParent(name, name, alter.renamed());
        }
        if (!newName.equals(name)) {
            rename(name, newName);
        }
    }

    private void rename(String old, String name) {
        CreateTable table = definitions.remove(old);
        if (table != null) {
            tables.remove(old);
            put(name, new TableAlteration(table).rename(name).result());
            followParent(old, name, Map.of());
        }
    }

    private void followParent(String old, String name, Map<String, String> columns) {
        UnaryOperator<ForeignKey> follow = key -> key.parentTable().equals(old)
                ? new ForeignKey(
                        key.name(),
                        key.columns(),
                        TableName.of(name),
                        key.parentColumns().stream()
                                .map(column -> columns.getOrDefault(column, column))
                                .toList(),
                        key.onDelete(),
                        key.onUpdate())
                : key;
        Map.copyOf(definitions).forEach((child, table) -> {
            if (table.foreignKeys().stream().anyMatch(key -> key.parentTable().equals(old))) {
                put(child, new TableAlteration(table).editForeignKeys(follow).result());
            }
        });
    }

    private CreateTable definition(String name) {
        CreateTable table = definitions.get(name);
        if (table == null) {
            throw new SqlError(ErrorCode.NO_SUCH_TABLE, "Table '%s' doesn't exist".formatted(name));
        }
        return table;
    }

    private void put(String name, CreateTable create) {
        DeclaredColumns declared = DeclaredColumns.inKeyspace(
                        create.dialect().isMariaDb() ? ServerKind.MARIADB : ServerKind.MYSQL)
                .under(create.options());
        List<Column> columns = create.columns().stream()
                .map(spec -> declared.column(spec, inPrimaryKey(spec, create)))
                .toList();
        tables.put(
                name,
                new TableSchema(name, columns, create.keys(), create.foreignKeys(), false, declared.tableCollation()));
        definitions.put(name, create);
    }

    private static boolean inPrimaryKey(ColumnSpec spec, CreateTable table) {
        return table.keys().stream()
                .anyMatch(key -> key.primary() && key.columns().stream().anyMatch(spec.name()::equalsIgnoreCase));
    }
}
