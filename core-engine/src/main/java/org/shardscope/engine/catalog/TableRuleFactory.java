package org.shardscope.engine.catalog;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.ComputedVindex;
import org.shardscope.engine.catalog.vindex.KeyspaceId;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.catalog.vindex.Vindex;
import vschema.Vschema;

/** Builds one table's rule from its VSchema entry, checking it. */
record TableRuleFactory(String name, Vschema.Table entry, VSchemaPath place) {

    TableRule create(boolean sharded, Map<String, Vindex> vindexes) {
        Table.Kind kind = kind(sharded);
        List<ColumnVindex> bound = new ArrayList<>();
        for (int i = 0; i < entry.getColumnVindexesCount(); i++) {
            bound.add(columnVindex(i, vindexes));
        }
        if (kind == Table.Kind.ORDINARY && bound.isEmpty()) {
            throw place.mistake(
                    "a table of a sharded keyspace needs column_vindexes, unless it is a reference or pinned");
        }
        if (!entry.getSource().isEmpty() && !entry.getType().equals("reference")) {
            throw place.at("source").mistake("only a table of type reference has a source");
        }
        return new TableRule(
                kind,
                kind == Table.Kind.ORDINARY ? List.copyOf(bound) : List.of(),
                autoIncrement(),
                pinned(),
                entry.getSource().isEmpty() ? null : entry.getSource(),
                columns(),
                entry.getColumnListAuthoritative());
    }

    private Table.Kind kind(boolean sharded) {
        boolean pinned = !entry.getPinned().isEmpty();
        return switch (entry.getType()) {
            case "" -> !sharded ? Table.Kind.UNSHARDED : pinned ? Table.Kind.PINNED : Table.Kind.ORDINARY;
            case "reference" -> Table.Kind.REFERENCE;
            case "sequence" -> {
                if (sharded && !pinned) {
                    throw place.mistake("a sequence in a sharded keyspace must be pinned, as with \"pinned\": \"00\"");
                }
                yield Table.Kind.SEQUENCE;
            }
            default -> throw place.at("type").unknown("table type", entry.getType(), List.of("reference", "sequence"));
        };
    }

    private ColumnVindex columnVindex(int index, Map<String, Vindex> vindexes) {
        Vschema.ColumnVindex binding = entry.getColumnVindexes(index);
        VSchemaPath at = place.at("column_vindexes").at(index);
        Vindex vindex = vindexes.get(binding.getName());
        if (vindex == null) {
            throw at.at("name").unknown("vindex", binding.getName(), vindexes.keySet());
        }
        if (binding.getColumn().isEmpty() == binding.getColumnsList().isEmpty()) {
            throw at.mistake("give exactly one of column and columns");
        }
        List<String> columns =
                binding.getColumn().isEmpty() ? List.copyOf(binding.getColumnsList()) : List.of(binding.getColumn());
        boolean owned = vindex instanceof LookupVindex lookup && name.equals(lookup.owner());
        if (index == 0 && (owned || !vindex.unique())) {
            throw at.mistake(
                    "the first vindex places the row, so it must be unique and not a lookup that this table owns");
        }
        int wanted =
                switch (vindex) {
                    case ComputedVindex computed -> computed.columnCount();
                    case LookupVindex lookup ->
                        owned && !lookup.params().isEmpty() ? lookup.from().size() : columns.size();
                };
        if (columns.size() != wanted) {
            throw at.mistake(
                    "the vindex %s takes %d column(s), not %d".formatted(vindex.name(), wanted, columns.size()));
        }
        if (index > 0 && wanted > 1 && vindex instanceof ComputedVindex) {
            throw at.mistake("a computed vindex of several columns must be the table's first");
        }
        return new ColumnVindex(vindex, columns, owned);
    }

    private TableRule.@Nullable AutoIncrement autoIncrement() {
        if (!entry.hasAutoIncrement()) {
            return null;
        }
        Vschema.AutoIncrement auto = entry.getAutoIncrement();
        if (auto.getColumn().isEmpty() || auto.getSequence().isEmpty()) {
            throw place.at("auto_increment").mistake("give both column and sequence");
        }
        return new TableRule.AutoIncrement(auto.getColumn(), auto.getSequence());
    }

    private @Nullable KeyspaceId pinned() {
        try {
            return entry.getPinned().isEmpty() ? null : KeyspaceId.parse(entry.getPinned());
        } catch (IllegalArgumentException e) {
            throw place.at("pinned").mistake(String.valueOf(e.getMessage()));
        }
    }

    private List<Column> columns() {
        List<Column> columns = new ArrayList<>();
        for (Vschema.Column column : entry.getColumnsList()) {
            if (columns.stream().anyMatch(earlier -> earlier.isNamed(column.getName()))) {
                throw place.at("columns").at(columns.size()).mistake("'%s' is given twice".formatted(column.getName()));
            }
            Set<Column.Trait> traits = EnumSet.noneOf(Column.Trait.class);
            if (column.getInvisible()) {
                traits.add(Column.Trait.INVISIBLE);
            }
            if (column.hasNullable() && !column.getNullable()) {
                traits.add(Column.Trait.NOT_NULL);
            }
            columns.add(new Column(
                    column.getName(),
                    sqlType(column),
                    column.getCollationName().isEmpty() ? null : column.getCollationName(),
                    column.getDefault().isEmpty() ? null : column.getDefault(),
                    null,
                    traits));
        }
        return List.copyOf(columns);
    }

    private static String sqlType(Vschema.Column column) {
        String type = column.getType().name().toLowerCase(Locale.ROOT);
        String sign = type.startsWith("uint") ? " unsigned" : "";
        return switch (type.replace("uint", "int")) {
            case "null_type" -> "";
            case "int8" -> "tinyint" + sign;
            case "int16" -> "smallint" + sign;
            case "int24" -> "mediumint" + sign;
            case "int32" -> "int" + sign;
            case "int64" -> "bigint" + sign;
            case "float32" -> "float";
            case "float64" -> "double";
            case "decimal" ->
                column.getSize() == 0 ? type : "decimal(%d,%d)".formatted(column.getSize(), column.getScale());
            case "enum", "set" -> type + "(" + String.join(",", column.getValuesList()) + ")";
            default -> column.getSize() == 0 ? type : type + "(" + column.getSize() + ")";
        };
    }
}
