package org.shardscope.engine.catalog;

import java.util.List;
import java.util.Optional;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.Schema;
import org.shardscope.engine.sql.AlterVSchema;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.SqlError;
import vschema.Vschema;

/** Makes the VSchema that an ALTER VSCHEMA asks for. Whether it suits the rows is the caller's concern. */
public final class VSchemaAlteration {
    private static final String OWNER = "owner";
    private static final String SEQUENCE = "sequence";

    private final Vschema.Keyspace.Builder keyspace;
    private final String name;

    private VSchemaAlteration(VSchema before, String name) {
        this.keyspace = before.toProto().toBuilder();
        this.name = name;
    }

    /** Throws {@link SqlError} or {@link VSchemaException} if the change makes no sense in this VSchema. */
    public static VSchema apply(VSchema before, AlterVSchema statement) {
        VSchemaAlteration editor =
                new VSchemaAlteration(before, statement.target().name());
        editor.apply(statement.change());
        return VSchema.of(editor.keyspace.build());
    }

    /** Says why a sharded keyspace cannot use a table yet, and gives a statement that would mend that. */
    public static String howToName(Keyspace keyspace, String table) {
        Schema schema = keyspace.schema();
        Optional<Column> key = Optional.ofNullable(
                        schema == null ? null : schema.tables().get(table))
                .flatMap(known -> known.columns().stream()
                        .filter(column -> known.primaryKey().isEmpty()
                                || column.isNamed(known.primaryKey().getFirst()))
                        .findFirst());
        String type = key.map(Column::collation).isPresent() ? "unicode_loose_xxhash" : "xxhash";
        TableName name = new TableName(keyspace.name(), table);
        return "The table '%s' is not in the VSchema, so its rows have no shard. Give it a vindex: ALTER VSCHEMA ON %s ADD VINDEX %s (%s) USING %3$s"
                .formatted(
                        name,
                        Printer.print(name),
                        type,
                        key.map(Column::name).map(Printer::identifier).orElse("sharding_column"));
    }

    private void apply(AlterVSchema.Change change) {
        switch (change) {
            case AlterVSchema.CreateVindex(AlterVSchema.VindexSpec vindex) -> {
                require(!keyspace.containsVindexes(name), "The VSchema already has the vindex '%s'", name);
                define(vindex);
            }
            case AlterVSchema.DropVindex _ -> {
                require(keyspace.containsVindexes(name), "The VSchema has no vindex '%s'", name);
                keyspace.getTablesMap()
                        .forEach((table, entry) ->
                                require(indexOf(name, entry) < 0, "The table '%s' still uses that vindex", table));
                keyspace.removeVindexes(name);
            }
            case AlterVSchema.AddTable(boolean sequence) -> addTable(sequence);
            case AlterVSchema.DropTable(boolean sequence) -> {
                require(table().getType().equals(SEQUENCE) || !sequence, "The table '%s' is not a sequence", name);
                keyspace.removeTables(name);
            }
            case AlterVSchema.AddColumnVindex(AlterVSchema.VindexSpec vindex, List<String> columns) ->
                addColumnVindex(vindex, columns);
            case AlterVSchema.DropColumnVindex(String vindex) -> {
                int index = indexOf(vindex, table());
                require(index >= 0, "The table has no vindex '%s'", vindex);
                if (table().getColumnVindexesCount() == 1) {
                    keyspace.removeTables(name);
                } else {
                    put(table().toBuilder().removeColumnVindexes(index));
                }
            }
            case AlterVSchema.AddAutoIncrement(String column, TableName sequence) -> {
                require(!table().hasAutoIncrement(), "The table '%s' already has a sequence", name);
                put(table().toBuilder()
                        .setAutoIncrement(Vschema.AutoIncrement.newBuilder()
                                .setColumn(column)
                                .setSequence(Printer.print(sequence))));
            }
            case AlterVSchema.DropAutoIncrement _ -> {
                require(table().hasAutoIncrement(), "The table '%s' has no sequence", name);
                put(table().toBuilder().clearAutoIncrement());
            }
        }
    }

    private void addTable(boolean sequence) {
        require(!keyspace.containsTables(name), "The VSchema already has the table '%s'", name);
        require(
                sequence || !keyspace.getSharded(),
                "A sharded keyspace's table needs a vindex: ALTER VSCHEMA ON %s ADD VINDEX name (column) USING type",
                Printer.identifier(name));
        put(Vschema.Table.newBuilder().setType(sequence ? SEQUENCE : "").setPinned(keyspace.getSharded() ? "00" : ""));
    }

    private void addColumnVindex(AlterVSchema.VindexSpec vindex, List<String> columns) {
        if (!keyspace.containsVindexes(vindex.name()) || !vindex.type().isEmpty()) {
            define(vindex);
        }
        Vschema.Table table = keyspace.getTablesOrDefault(name, Vschema.Table.getDefaultInstance());
        require(indexOf(vindex.name(), table) < 0, "The table already has the vindex '%s'", vindex.name());
        put(table.toBuilder()
                .setPinned(table.getType().isEmpty() ? "" : table.getPinned())
                .addColumnVindexes(
                        Vschema.ColumnVindex.newBuilder().setName(vindex.name()).addAllColumns(columns)));
    }

    /** As in Vitess, the first vindex makes a keyspace sharded. */
    private void define(AlterVSchema.VindexSpec spec) {
        require(!spec.type().isEmpty(), "The VSchema has no vindex '%s'. Give its type with USING", spec.name());
        Vschema.Vindex vindex = Vschema.Vindex.newBuilder()
                .setType(spec.type())
                .setOwner(spec.parameters().getOrDefault(OWNER, ""))
                .putAllParams(spec.parameters())
                .removeParams(OWNER)
                .build();
        require(
                keyspace.getVindexesOrDefault(spec.name(), vindex).equals(vindex),
                "The vindex '%s' already has another type, owner or parameters",
                spec.name());
        keyspace.setSharded(keyspace.getSharded() || keyspace.getVindexesCount() == 0)
                .putVindexes(spec.name(), vindex);
    }

    private Vschema.Table table() {
        require(keyspace.containsTables(name), "The VSchema has no table '%s'", name);
        return keyspace.getTablesOrThrow(name);
    }

    private void put(Vschema.Table.Builder table) {
        keyspace.putTables(name, table.build());
    }

    private static int indexOf(String vindex, Vschema.Table table) {
        return table.getColumnVindexesList().stream()
                .map(Vschema.ColumnVindex::getName)
                .toList()
                .indexOf(vindex);
    }

    private static void require(boolean condition, String otherwise, String subject) {
        if (!condition) {
            throw SqlError.general(otherwise.replace("%s", subject));
        }
    }
}
