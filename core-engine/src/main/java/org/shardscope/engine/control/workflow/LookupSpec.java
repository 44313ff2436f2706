package org.shardscope.engine.control.workflow;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.shardscope.engine.sql.Printer.identifier;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.shardscope.engine.catalog.LookupColumns;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.control.workflow.copy.Field;
import org.shardscope.engine.control.workflow.copy.TableShape;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.SqlError;
import vschema.Vschema;

/** A new lookup vindex, as LookupVindexCreate describes it, and what it adds to the VSchemas. */
final class LookupSpec {
    private final Vschema.Keyspace given;
    private final String name;
    private final LookupVindex vindex;
    private final Vschema.ColumnVindex use;

    LookupSpec(Vschema.Keyspace given) {
        if (given.getVindexesCount() != 1) {
            throw new IllegalArgumentException("give one vindex, not " + given.getVindexesCount());
        }
        this.given = given;
        name = Iterables.getOnlyElement(given.getVindexesMap().keySet());
        Vschema.Vindex entry = given.getVindexesOrThrow(name);
        if (!entry.getType().contains("lookup")) {
            throw new IllegalArgumentException(
                    "the type of %s is '%s', which is not a lookup".formatted(name, entry.getType()));
        }
        if (entry.getOwner().isEmpty()) {
            throw SqlError.unsupported("filling a lookup vindex that has no owner");
        }
        vindex = new LookupVindex(name, entry.getType(), entry.getParamsMap(), entry.getOwner());
        if (!vindex.table().contains(".")) {
            throw new IllegalArgumentException("the vindex's table must be given as keyspace.table");
        }
        use = given.getTablesOrDefault(owner(), Vschema.Table.getDefaultInstance()).getColumnVindexesList().stream()
                .filter(column -> column.getName().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "tables must give the columns of %s for %s".formatted(owner(), name)));
        if (columns().size() != vindex.from().size()) {
            throw new IllegalArgumentException(
                    "%s has the columns %s, but 'from' names %s".formatted(name, columns(), vindex.from()));
        }
    }

    String name() {
        return name;
    }

    boolean unique() {
        return vindex.unique();
    }

    String owner() {
        return requireNonNull(vindex.owner());
    }

    List<String> columns() {
        return use.getColumnsCount() > 0 ? use.getColumnsList() : List.of(use.getColumn());
    }

    TableName table() {
        String text = vindex.table().replace("`", "");
        return new TableName(text.substring(0, text.indexOf('.')), text.substring(text.indexOf('.') + 1));
    }

    /** What fills the table, in the form in which Vitess shows it. */
    String query() {
        String from = columns().stream().map(Printer::identifier).collect(joining(", "));
        return "select %s, keyspace_id() as %s from %s".formatted(from, identifier(vindex.to()), identifier(owner()));
    }

    String createTable(TableShape owner) {
        return LookupColumns.createTable(
                vindex,
                table().name(),
                owner.fields(columns()).fields().stream().map(Field::column).toList());
    }

    /** The VSchemas that change, by keyspace. The vindex is kept up, but reads do not use it yet. */
    Map<String, VSchema> addedTo(LocalTopology topology, String ownerKeyspace, TableShape owner) {
        Map<String, Vschema.Keyspace.Builder> changed = new HashMap<>();
        Function<String, Vschema.Keyspace.Builder> editing =
                keyspace -> changed.computeIfAbsent(keyspace, _ -> topology.vschema(keyspace).toProto().toBuilder());
        Vschema.Keyspace.Builder source = editing.apply(ownerKeyspace);
        source.putVindexes(
                name,
                given.getVindexesOrThrow(name).toBuilder()
                        .putParams("write_only", "true")
                        .build());
        source.putTables(
                owner(),
                source.getTablesOrThrow(owner()).toBuilder()
                        .addColumnVindexes(use)
                        .build());
        Vschema.Keyspace.Builder target = editing.apply(requireNonNull(table().schema()));
        if (target.getSharded() && !target.containsTables(table().name())) {
            String function = sharding(owner.fields(columns()).fields().getFirst());
            if (!target.containsVindexes(function)) {
                target.putVindexes(
                        function, Vschema.Vindex.newBuilder().setType(function).build());
            }
            target.putTables(
                    table().name(),
                    Vschema.Table.newBuilder()
                            .addColumnVindexes(Vschema.ColumnVindex.newBuilder()
                                    .setName(function)
                                    .setColumn(vindex.from().getFirst()))
                            .build());
        }
        return Map.copyOf(Maps.transformValues(changed, builder -> VSchema.of(builder.build())));
    }

    /** The vindex of the lookup table itself. */
    private String sharding(Field first) {
        return given
                .getTablesOrDefault(table().name(), Vschema.Table.getDefaultInstance())
                .getColumnVindexesList()
                .stream()
                .map(Vschema.ColumnVindex::getName)
                .filter(chosen -> !chosen.isEmpty())
                .findFirst()
                .orElse(first.charset() == null || vindex.digestsValues() ? "xxhash" : "unicode_loose_xxhash");
    }

    VSchema removedFrom(VSchema vschema) {
        Vschema.Keyspace.Builder builder = vschema.toProto().toBuilder().removeVindexes(name);
        vschema.toProto()
                .getTablesMap()
                .forEach((table, entry) -> builder.putTables(
                        table,
                        entry.toBuilder()
                                .clearColumnVindexes()
                                .addAllColumnVindexes(entry.getColumnVindexesList().stream()
                                        .filter(column -> !column.getName().equals(name))
                                        .toList())
                                .build()));
        return VSchema.of(builder.build());
    }

    VSchema withReads(VSchema vschema, boolean on) {
        Vschema.Vindex.Builder entry = vschema.toProto().getVindexesOrThrow(name).toBuilder();
        return VSchema.of(vschema.toProto().toBuilder()
                .putVindexes(
                        name, (on ? entry.removeParams("write_only") : entry.putParams("write_only", "true")).build())
                .build());
    }
}
