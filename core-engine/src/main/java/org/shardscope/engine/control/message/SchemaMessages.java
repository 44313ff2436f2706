package org.shardscope.engine.control.message;

import io.vitess.proto.Query;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.shardscope.engine.inspect.SchemaReader;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.value.ColumnType;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;
import org.shardscope.engine.wire.ServerConnection;
import tabletmanagerdata.Tabletmanagerdata.SchemaDefinition;
import tabletmanagerdata.Tabletmanagerdata.TableDefinition;
import vtctldata.Vtctldata.GetSchemaRequest;

/** Reads a tablet's tables into Vitess's messages. */
public final class SchemaMessages {
    private static final String TABLES = "SELECT table_name, table_type, data_length, table_rows "
            + "FROM information_schema.tables WHERE table_schema = DATABASE() ORDER BY BINARY table_name";

    private final ServerConnection server;
    private final String keyspace;
    private final GetSchemaRequest request;

    private SchemaMessages(ServerConnection server, String keyspace, GetSchemaRequest request) {
        this.keyspace = keyspace;
        this.server = server;
        this.request = request;
    }

    public static SchemaDefinition read(LocalTablet tablet, GetSchemaRequest request) {
        try (ServerConnection server =
                ServerConnection.open(tablet.queryService().address())) {
            return new SchemaMessages(server, tablet.spec().shard().keyspace(), request).schema();
        }
    }

    private SchemaDefinition schema() {
        String database = quoted(keyspace);
        String create = text(
                server.query("SHOW CREATE DATABASE IF NOT EXISTS " + database).getFirst(), 1);
        SchemaDefinition.Builder schema =
                SchemaDefinition.newBuilder().setDatabaseSchema(create.replace(database, "{{.DatabaseName}}"));
        for (Row table : server.query(TABLES)) {
            if (isWanted(text(table, 0), text(table, 1))) {
                try {
                    schema.addTableDefinitions(table(table));
                } catch (SqlError e) {
                    // One that was dropped since the listing is simply not there.
                    if (!e.is(ErrorCode.NO_SUCH_TABLE)) {
                        throw e;
                    }
                }
            }
        }
        return schema.build();
    }

    private boolean isWanted(String name, String type) {
        return (request.getIncludeViews() || !type.equals("VIEW"))
                && (request.getTablesCount() == 0 || matches(request.getTablesList(), name))
                && !matches(request.getExcludeTablesList(), name);
    }

    /** A filter is a table's name, or a regular expression between slashes. */
    private static boolean matches(List<String> filters, String name) {
        return filters.stream()
                .anyMatch(filter -> filter.matches("/.*/")
                        ? Pattern.compile(filter.substring(1, filter.length() - 1))
                                .matcher(name)
                                .find()
                        : filter.equals(name));
    }

    private TableDefinition.Builder table(Row row) {
        TableDefinition.Builder table = TableDefinition.newBuilder().setName(text(row, 0));
        if (request.getTableNamesOnly()) {
            return table;
        }
        table.setType(text(row, 1)).setDataLength(number(row, 2)).setRowCount(number(row, 3));
        if (request.getTableSizesOnly()) {
            return table;
        }
        String name = quoted(table.getName());
        SchemaReader reader = new SchemaReader(server, keyspace);
        table.setSchema(reader.definition(table.getName()));
        if (!request.getTableSchemaOnly()) {
            try (RowStream rows = (RowStream) server.execute("SELECT * FROM " + name + " LIMIT 0")) {
                rows.columns().forEach(column -> table.addColumns(column.name()).addFields(field(column)));
            }
            reader.table(table.getName()).ifPresent(found -> table.addAllPrimaryKeyColumns(found.primaryKey()));
        }
        return table;
    }

    private static Query.Field.Builder field(ColumnDefinition column) {
        return Query.Field.newBuilder()
                .setName(column.name())
                .setOrgName(column.originalName())
                .setTable(column.table())
                .setOrgTable(column.originalTable())
                .setDatabase(column.schema())
                .setType(type(column.type()))
                .setColumnLength((int) column.type().length())
                .setCharset(column.type().collationId())
                .setDecimals(column.type().decimals())
                .setFlags(column.type().flags());
    }

    private static Query.Type type(ColumnType column) {
        if (column.has(ColumnType.ENUM_FLAG) || column.has(ColumnType.SET_FLAG)) {
            return column.has(ColumnType.ENUM_FLAG) ? Query.Type.ENUM : Query.Type.SET;
        }
        boolean unsigned = column.has(ColumnType.UNSIGNED_FLAG);
        boolean binary = column.has(ColumnType.BINARY_FLAG);
        return switch (column.type()) {
            case TINY -> unsigned ? Query.Type.UINT8 : Query.Type.INT8;
            case SHORT -> unsigned ? Query.Type.UINT16 : Query.Type.INT16;
            case INT24 -> unsigned ? Query.Type.UINT24 : Query.Type.INT24;
            case LONG -> unsigned ? Query.Type.UINT32 : Query.Type.INT32;
            case LONGLONG -> unsigned ? Query.Type.UINT64 : Query.Type.INT64;
            case FLOAT -> Query.Type.FLOAT32;
            case DOUBLE -> Query.Type.FLOAT64;
            case DECIMAL, OLD_DECIMAL -> Query.Type.DECIMAL;
            case NULL -> Query.Type.NULL_TYPE;
            case TIMESTAMP -> Query.Type.TIMESTAMP;
            case DATE, NEW_DATE -> Query.Type.DATE;
            case TIME -> Query.Type.TIME;
            case DATETIME -> Query.Type.DATETIME;
            case YEAR -> Query.Type.YEAR;
            case BIT -> Query.Type.BIT;
            case VECTOR -> Query.Type.VECTOR;
            case JSON -> Query.Type.JSON;
            case ENUM -> Query.Type.ENUM;
            case SET -> Query.Type.SET;
            case GEOMETRY -> Query.Type.GEOMETRY;
            case TINY_BLOB, MEDIUM_BLOB, LONG_BLOB, BLOB -> binary ? Query.Type.BLOB : Query.Type.TEXT;
            case VARCHAR, VAR_STRING -> binary ? Query.Type.VARBINARY : Query.Type.VARCHAR;
            case STRING -> binary ? Query.Type.BINARY : Query.Type.CHAR;
        };
    }

    private static String quoted(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    private static String text(Row row, int column) {
        return Objects.requireNonNullElse(row.text(column), "");
    }

    private static long number(Row row, int column) {
        return row.isNull(column) ? 0 : Long.parseLong(text(row, column));
    }
}
